/** A shell command that makes the working directory a repository with one commit. */
export const COMMIT = 'git init -q && git add -A && git -c user.name=t -c user.email=t@example.com commit -qm start';
