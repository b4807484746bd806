/** A call of a REST method, or a binding of a REST event, in a text. */
export interface RestUse {
  kind: 'method' | 'event';
  name: string;
  offset: number;
  /** False for a form that other APIs have too, such as `method: 'a.b'`. */
  isSurelyRest: boolean;
}

const ABOUT_BITRIX24 = /itrix24|трикс24|CRest\b|BX24\b|[bB]24\b|BX\.rest\b/;
const NAME = String.raw`([a-zA-Z][\w.]*\w)`;
const QUOTED = String.raw`['"]${NAME}['"](?!\s*[.+])`;
const DOTTED = String.raw`([a-z]\w*(?:\.\w+)+)`;
const EVENT = String.raw`['"]([oO][nN]\w+|[A-Z.]+\.ON\.[A-Z]+)['"](?!\s*[.+])`;
const compilePattern = (source: string): RegExp => new RegExp(source, 'dg');

const CALL_FORMS: (Pick<RestUse, 'kind' | 'isSurelyRest'> & { pattern: RegExp })[] = [
  {
    kind: 'method',
    isSurelyRest: true,
    pattern: compilePattern(String.raw`(?:CRest\w*::call|(?:BX24|BX\.rest)\.callMethod)\(\s*${QUOTED}`),
  },
  {
    kind: 'method',
    isSurelyRest: true,
    pattern: compilePattern(String.raw`/rest/(?:api/)?[^\s/]+/[^\s/]+/${DOTTED}(?![\w.]*[{<$*/])`),
  },
  {
    kind: 'method',
    isSurelyRest: false,
    pattern: compilePattern(String.raw`/rest/(?:api/)?${DOTTED}(?![\w.]*[{<$*/])`),
  },
  {
    kind: 'method',
    isSurelyRest: false,
    pattern: compilePattern(String.raw`\b(?:call|fetchList)\w*(?:<[^()\n]{0,80}>)?\(\s*(?:method[:=]\s*)?${QUOTED}`),
  },
  {
    kind: 'method',
    isSurelyRest: false,
    pattern: compilePattern(String.raw`\b(?:api_)?method['"]?\s*(?::|=>?)\s*${QUOTED}`),
  },
  // The commands of a batch.
  { kind: 'method', isSurelyRest: false, pattern: compilePattern(String.raw`\[\s*['"]${DOTTED}['"],\s*\{`) },
  { kind: 'method', isSurelyRest: false, pattern: compilePattern(String.raw`['"]${DOTTED}\?(?=\w|['"])`) },
  { kind: 'event', isSurelyRest: true, pattern: compilePattern(String.raw`\bcall(?:Bind|Unbind)\(\s*${EVENT}`) },
  {
    kind: 'event',
    isSurelyRest: true,
    pattern: compilePattern(String.raw`event\.(?:un)?bind\b[^;]{0,300}?\bevent['"]?\s*(?::|=>?)\s*${EVENT}`),
  },
  // A handler receives its event name in upper case, unlike the kernel's own events.
  {
    kind: 'event',
    isSurelyRest: true,
    pattern: compilePattern(String.raw`\bevent['"]?\]?\s*(?::|=>|[!=]==?)\s*['"](ON[A-Z\d]{6,})['"]`),
  },
];

/**
 * Whether `text` seems to call Bitrix24's REST API. Cheap enough for every skill, so that the name list is loaded only
 * when needed.
 */
export function mayCallRest(text: string): boolean {
  return ABOUT_BITRIX24.test(text) && findRestUses(text).length > 0;
}

export function findRestUses(text: string): RestUse[] {
  const uses = new Map<number, RestUse>();
  for (const { kind, isSurelyRest, pattern } of CALL_FORMS) {
    for (const { 1: written = '', indices } of text.matchAll(pattern)) {
      const [offset] = indices![1]!;
      if (isSurelyRest || !uses.has(offset))
        uses.set(offset, { kind, name: written.replace(/\.(?:json|xml)$/, ''), offset, isSurelyRest });
    }
  }
  return [...uses.values()];
}
