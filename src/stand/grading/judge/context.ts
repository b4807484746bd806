import { decodeText } from '../../../core/decode.js';
import type { TargetPrompts } from '../../target.js';
import { stripCodeComments } from '../../files/comments.js';
import type { Files } from '../../files/files.js';

/** A named text that is sent to the judge. */
export interface JudgeSource {
  name: string;
  /** Its path, if it is a file of the solution. */
  file?: string;
  lines: string[];
  /** The lines that may serve as evidence. */
  quotable: string[];
}

export interface JudgeContext {
  sources: JudgeSource[];
  /** The names of the sources that exceeded the size limit. */
  omitted: string[];
  prose: boolean;
  /** Whether `sources` contain everything that the solver wrote. Only then can an absence be evidence. */
  isComplete: boolean;
}

/** The material from which a `JudgeContext` is built. */
export interface GradingInput {
  /** Keyed by path from the solution root. */
  files: Files;
  /** The paths that the solver changed. They precede the unchanged files. */
  written?: readonly string[];
  outputs?: ReadonlyMap<string, string>;
  canon?: Files;
  /** Documents and comments count as evidence. */
  prose?: boolean;
}

const MAX_CONTEXT_CHARACTERS = 200_000;
const PROSE_FILE = /\.(md|markdown|txt|rst)$|(^|\/)[^./]+$/i;

/**
 * Selects the sources that fit `MAX_CONTEXT_CHARACTERS`. The solver's output comes first, smallest first, so that one
 * large file does not displace the others.
 */
export function buildJudgeContext({ solution, trialNoun }: TargetPrompts, input: GradingInput): JudgeContext {
  const {
    files: solutionFiles,
    written = [],
    outputs = new Map<string, string>(),
    canon = new Map<string, Buffer>(),
    prose,
  } = input;
  const rankUnchanged = ({ file }: JudgeSource): number => Number(file !== undefined && !written.includes(file));
  const decodeTextFiles = (files: Files): [string, string][] =>
    [...files].filter(([, content]) => !content.includes(0)).map(([name, content]) => [name, decodeText(content).text]);
  const countCharacters = ({ lines }: JudgeSource): number => lines.reduce((total, line) => total + line.length + 1, 0);
  const listing = [...solutionFiles.keys()].join('\n');
  const candidates = [
    ...[
      ...[...outputs].map(([name, text]) => createSource(`${trialNoun}:${name}`, text, text)),
      createSource(`${trialNoun}:files`, listing, listing),
      ...decodeTextFiles(solutionFiles).map(([name, text]) => ({
        ...createSource(`${solution}:${name}`, text, prose ? text : extractQuotableCode(name, text)),
        file: name,
      })),
    ].sort((a, b) => rankUnchanged(a) - rankUnchanged(b) || countCharacters(a) - countCharacters(b)),
    ...decodeTextFiles(canon).map(([name, text]) => createSource(`canon:${name}`, text, '')),
  ];
  let remainingCharacters = MAX_CONTEXT_CHARACTERS;
  const sources = candidates.filter(
    (source) => countCharacters(source) <= remainingCharacters && (remainingCharacters -= countCharacters(source)) >= 0,
  );
  const includedSources = new Set(sources);
  const omitted = candidates.filter((source) => !includedSources.has(source)).map(({ name }) => name);
  return {
    sources,
    omitted,
    isComplete:
      omitted.every((name) => name.startsWith('canon:')) &&
      !written.some((name) => solutionFiles.get(name)?.includes(0)),
    prose: prose ?? false,
  };
}

function createSource(name: string, text: string, quotable: string): JudgeSource {
  return { name, lines: text.split(/\r?\n/), quotable: quotable.split(/\r?\n/) };
}

/**
 * Returns `text` without comments, or '' for a document. A solution's description of itself is no evidence of its
 * behaviour.
 */
function extractQuotableCode(name: string, text: string): string {
  if (PROSE_FILE.test(name)) return '';
  return stripCodeComments(text).replace(/<!--[^]*?-->/g, (comment) => comment.replace(/[^\n]+/g, ' '));
}
