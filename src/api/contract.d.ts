// The package's public types. The build copies this file as it is, so it imports nothing. `index.ts` is type-checked
// against it.

interface ProjectOptions {
  /** Where paths start, and `.bxshef.json` is looked for. Default: the process's working directory. */
  cwd?: string;
  /** Keys and settings, as for the command. Default: the process's environment. */
  env?: Readonly<Record<string, string | undefined>>;
}

export interface LintOptions extends ProjectOptions {
  dir?: string;
  code?: string[];
  ignore?: string[];
  preset?: 'standard' | 'spec';
  baseline?: string;
}

export interface Finding {
  rule: string;
  severity: 'error' | 'warning';
  skill: string;
  file: string;
  line: number;
  column: number;
  message: string;
  fixable: boolean;
  /** `A\B`, `A\B::member`, or an export's name. */
  symbol?: string;
  suggestions?: string[];
}

export interface LintReport {
  version: 1;
  skills: number;
  errors: number;
  warnings: number;
  symbols: { checked: number; skipped: number };
  findings: Finding[];
}

export interface EvaluateOptions extends ProjectOptions {
  dir?: string;
  only?: string;
  provider?: 'openai' | 'anthropic' | 'offline';
  model?: string;
  url?: string;
  repeat?: number;
  min?: number;
  minSkill?: number;
  cacheDir?: string;
  signal?: AbortSignal;
}

export interface EvaluateReport {
  version: 1;
  provider: string;
  model: string | null;
  /** From 0 to 1; null when no trial was answered. */
  score: number | null;
  interval: [low: number, high: number];
  trials: number;
  hits: number;
  errors: number;
  gate: 'passed' | 'failed' | 'not-enforced' | 'inconclusive';
  /** Why the gate is not `passed`. */
  reasons: string[];
  notes: string[];
  skills: { name: string; recall: number | null; precision: number | null }[];
  /** A pick is a skill's name, `<none>`, or null for an error. */
  cases: { input: string; expected: string[]; picks: (string | null)[] }[];
}

export interface VerifyOptions extends ProjectOptions {
  /** The module's directory, or a repository that contains it. */
  folder: string;
  module?: string;
  code?: string[];
  portal?: string;
  signal?: AbortSignal;
}

export interface VerifyReport {
  version: 1;
  module: string;
  portal: string;
  verdict: 'clean' | 'defects' | 'inconclusive';
  installed: boolean;
  /** Paths from the document root. */
  coreTouched: string[];
  leftovers: { kind: string; name: string }[];
  errors: string[];
  warnings: string[];
}

/** What `bxshef lint --format json` prints. */
export function lint(options?: LintOptions): Promise<LintReport>;

/** What `bxshef eval --format json` prints. */
export function evaluate(options?: EvaluateOptions): Promise<EvaluateReport>;

/** What `bxshef stand verify --format json` prints. */
export function verify(options: VerifyOptions): Promise<VerifyReport>;

export {};
