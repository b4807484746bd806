import { Flags } from '@oclif/core';

export const skillsDirectoryFlag = Flags.string({
  summary: 'Directory that contains the skill directories',
  description: 'Default: "dir" in .bxshef.json, else skills, .agents/skills or .claude/skills, here or above.',
  helpValue: 'DIR',
});

export const codeFlag = Flags.string({
  summary: "Directory with the library's source, or a portal's name index (repeatable)",
  helpValue: 'DIR',
  multiple: true,
  multipleNonGreedy: true,
});
