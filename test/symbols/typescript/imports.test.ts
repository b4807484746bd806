import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { findImports } from '../../../src/symbols/typescript/imports.js';

test('finds each imported name at its offset in every import form, and ignores comments and strings', async () => {
  const forms = [
    (name: string) => `import { ${name} } from 'sdk'`,
    (name: string) => `import type {\n  ${name} as Local, // почему\n} from "sdk";`,
    (name: string) => `const { ${name}: local } = require('sdk');`,
    (name: string) => `export { ${name} } from 'sdk';`,
  ];
  const filler = fc.constantFrom('', "// import { no } from 'sdk'", "log(`import { no } from 'sdk'`);", 'await run();');
  const statement = fc.tuple(fc.stringMatching(/^[A-Z][\w$]{0,8}$/), fc.constantFrom(...forms), filler);
  await fc.assert(
    fc.property(fc.array(statement), (statements) => {
      const code = statements.map(([name, form, fillerLine]) => `${form(name)}\n${fillerLine}`).join('\n');
      const importedNames = findImports(code).map(({ name, offset }) => [
        name,
        code.slice(offset, offset + name.length),
      ]);
      expect(importedNames).toEqual(statements.map(([name]) => [name, name]));
    }),
    { seed: 1 },
  );
});
