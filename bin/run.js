#!/usr/bin/env node
require('./check-node-version.js');
const { homedir, tmpdir } = require('node:os');

// oclif asks for the home directory as it loads, and a container's user may have none.
try {
  homedir();
} catch {
  process.env.HOME = tmpdir();
}

let cli;
try {
  require('./code-cache.js').useCodeCache();
  cli = require('../dist/main.js');
} catch (error) {
  // A failure to load would exit with 1, which reads as a verdict.
  const [cause] = error.message.split('\n');
  console.error(`bxshef: cannot start: ${cause}\nIn a clone, run npm start first.`);
  process.exit(2);
}

cli.main(process.argv.slice(2));
