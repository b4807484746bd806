import type { Tool } from './types.js';

const MAX_NAME_LENGTH = 64;
const VALID_NAME = /^[\w-]{1,64}$/;
const CYRILLIC = 'абвгдеёжзийклмнопрстуфхцчшщъыьэюя';
const LATIN = 'a,b,v,g,d,e,e,zh,z,i,y,k,l,m,n,o,p,r,s,t,u,f,kh,ts,ch,sh,shch,,y,,e,yu,ya'.split(',');

/**
 * Maps names that the API accepts to `tools`, in order. An invalid name gets a readable alias, since the model reads
 * it.
 */
export function mapToolsByApiName(tools: readonly Tool[]): Map<string, Tool> {
  const takenNames = new Set(tools.map(({ name }) => name));
  const toolByName = new Map<string, Tool>();
  for (const tool of tools) {
    const name = VALID_NAME.test(tool.name) ? tool.name : createUniqueAlias(tool.name, takenNames);
    takenNames.add(name);
    toolByName.set(name, tool);
  }
  return toolByName;
}

function createUniqueAlias(name: string, takenNames: ReadonlySet<string>): string {
  const latin = name
    .normalize('NFC')
    .replace(/[а-яё]/gi, (letter) => LATIN[CYRILLIC.indexOf(letter.toLowerCase())] ?? '');
  const stem = latin.replace(/[^\w-]+/g, '_') || 'tool';
  for (let number = 1; ; number++) {
    const suffix = number === 1 ? '' : `_${number}`;
    const alias = stem.slice(0, MAX_NAME_LENGTH - suffix.length) + suffix;
    if (!takenNames.has(alias)) return alias;
  }
}
