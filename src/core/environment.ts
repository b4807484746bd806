export type Environment = Readonly<Record<string, string | undefined>>;

/**
 * Returns the trimmed value of variable `name`. A blank value counts as unset, because CI passes an absent secret as an
 * empty string.
 */
export function readVariable(env: Environment, name: string): string | undefined {
  // Windows spells it `Path`. There `process.env` is case-insensitive, but a copy of it is not.
  const actualName =
    process.platform === 'win32' && !(name in env)
      ? Object.keys(env).find((key) => key.toUpperCase() === name.toUpperCase())
      : name;
  return env[actualName ?? name]?.trim() || undefined;
}
