/** The size limit of a skill, phrase, task or config file. */
export const MAX_TEXT_FILE_BYTES = 2 * 1024 * 1024;

/** Real frontmatter is a few lines, and YAML parsers slow down sharply on large input. */
export const MAX_FRONTMATTER_CHARACTERS = 32_000;
