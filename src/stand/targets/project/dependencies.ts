import { existsSync } from 'node:fs';
import path from 'node:path';
import { decodeText } from '../../../core/decode.js';
import type { Files } from '../../files/files.js';
import { parseManifest } from '../../files/packages.js';

const REQUIREMENTS_FILE = /^requirements[^/]*\.txt$/;
const PYPROJECT_DEPENDENCIES = /^dependencies *= *\[((?:"[^"\n]*"|'[^'\n]*'|[^\]"'])*)\]/m;

/** Returns the dependencies that the start's package.json declares, but that `nodeModules` lacks. */
export function findUninstalledPackages(start: Files, nodeModules: string | undefined): Set<string> {
  const { dependencies, devDependencies } = parseManifest(readText(start, 'package.json') || '{}');
  const names = Object.keys({ ...(dependencies as object), ...(devDependencies as object) });
  return new Set(names.filter((name) => !nodeModules || !existsSync(path.join(nodeModules, name))));
}

/** Returns the start's Python requirements, as lower-case module names. */
export function findPythonRequirements(start: Files): Set<string> {
  const files = [...start.keys()].filter((name) => REQUIREMENTS_FILE.test(name));
  const listed = PYPROJECT_DEPENDENCIES.exec(readText(start, 'pyproject.toml'))?.[1] ?? '';
  const matches = [
    ...files.flatMap((name) => [...readText(start, name).matchAll(/^(\w[\w.-]*)/gm)]),
    ...listed.matchAll(/(?:^|,)\s*["'](\w[\w.-]*)/gm),
  ];
  return new Set(matches.map(([, name]) => name!.toLowerCase().replace(/[.-]/g, '_')));
}

function readText(files: Files, name: string): string {
  const content = files.get(name);
  return content ? decodeText(content).text : '';
}
