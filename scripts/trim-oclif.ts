import type { Plugin } from 'esbuild';

/**
 * oclif loads these at start-up to find commands, plugins and config files. bxshef gives it a manifest and its
 * package.json, and has no plugins, so they are a third of oclif's weight for nothing. This holds for one version of
 * oclif, which package.json therefore pins exactly.
 */
const UNUSED = /^(?:lilconfig|minimatch|semver|tinyglobby)$/;

export const trimOclif: Plugin = {
  name: 'trim-oclif',
  setup(build) {
    build.onResolve({ filter: UNUSED }, ({ path, importer }) =>
      /@oclif[\\/]core[\\/]lib/.test(importer) ? { path, namespace: 'unused' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: 'module.exports = {};' }));
  },
};
