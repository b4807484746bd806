import { readFileSync } from 'node:fs';

/** They are listed in the tools workspace, and used from the root. */
const tools = Object.keys(JSON.parse(readFileSync('tools/package.json', 'utf8')).devDependencies);

export default {
  workspaces: {
    '.': {
      entry: [
        'src/cli/{main,help}.ts',
        'src/api/index.ts',
        'src/commands/**/*.ts',
        'scripts/*.{js,ts}',
        'bench/*.ts',
        'stand/*.mjs',
        'bin/*.js',
        '*.config.js',
        'test/**/*.test.ts',
      ],
      project: ['src/**/*.ts', 'test/**/*.ts', 'scripts/**/*.{js,ts}', 'bench/**/*.ts', '!test/fixtures/**'],
    },
  },
  ignoreWorkspaces: ['tools'],
  ignoreExportsUsedInFile: { interface: true, type: true },
  ignoreBinaries: ['mariadbd', 'unshare', 'bwrap', 'dockerd', 'micromamba', 'prettier', 'tsc', 'vitest'],
  ignoreDependencies: [new RegExp(`^(${tools.join('|')})$`)],
};
