// Loads the bytecode that the build saved. docs/architecture.md says why this is not Node's own compile cache.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { createRequire, wrap } = require('node:module');
const path = require('node:path');
const { Script } = require('node:vm');

const DIST = path.join(__dirname, '..', 'dist', path.sep);
/** Bytecode suits only the Node that made it. Any other compiles the source. */
const SUFFIX = `.${process.version}-${process.platform}-${process.arch}.cache`;

/** @type {Map<string, Script>} */
const scriptsByFilename = new Map();

/** @type {() => void} */
exports.useCodeCache = () => {
  const loadWithoutCache = require.extensions['.js'];
  require.extensions['.js'] = (module, filename) => {
    if (!filename.startsWith(DIST)) return loadWithoutCache(module, filename);
    const cachedData = existsSync(filename + SUFFIX) ? readFileSync(filename + SUFFIX) : undefined;
    const script = new Script(wrap(readFileSync(filename, 'utf8')), { filename, cachedData });
    scriptsByFilename.set(filename, script);
    script.runInThisContext()(module.exports, createRequire(filename), module, filename, path.dirname(filename));
  };
};

/**
 * For the build: saves the bytecode of all that has run so far.
 * @type {() => void}
 */
exports.saveCodeCache = () => {
  for (const [filename, script] of scriptsByFilename) writeFileSync(filename + SUFFIX, script.createCachedData());
};
