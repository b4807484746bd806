import type { AgentName } from '../agent/agents.js';
import type { Usage } from '../models/types.js';
import type { Skill } from '../skills/types.js';

/** A skill that is offered to the selector. */
export interface Candidate {
  name: string;
  description: string;
  /** True for a skill from `--with`, which can be picked but is not under test. */
  competitor: boolean;
  skill: Skill;
}

export interface PhraseExpectation {
  input: string;
  /** Any of these is right. Empty when `rejected` is set. */
  expected: string[];
  /** Every answer but this skill is right. */
  rejected?: string;
}

export interface Case extends PhraseExpectation {
  notes?: string;
  file: string;
  line: number;
}

export interface Suite {
  candidates: Candidate[];
  cases: Case[];
  /** The set's skills that no selector sees, with the reason. */
  notOffered: { name: string; reason: string }[];
  /** Offered skills of the set that no phrase expects, before filtering by `--only`. */
  withoutPhrases: string[];
  /** The number of harvested phrases that are excluded because their labels are unconfirmed. */
  unconfirmed?: number;
}

/** What recorded answers depend on, besides the model, the tuning flags and the skills. */
export interface RecordingConditions {
  /** See `getEndpointId`. */
  endpoint: string;
  agentVersion?: string;
  /** By name, the other values that change what the model is sent. */
  settings: Record<string, string>;
}

export interface Selector {
  readonly provider: 'offline' | 'openai' | 'anthropic' | AgentName;
  /** Null for word matching. */
  readonly model: string | null;
  /** True if the selector receives each whole SKILL.md, not only the description. */
  readonly readsFiles?: boolean;
  /** Everything besides the phrase that determines an answer. Absent if answers are free and need no caching. */
  readonly fingerprint?: unknown;
  /** Stored with the answers, for comparison when `fingerprint` cannot be computed without an API key. */
  readonly conditions?: RecordingConditions;
  readonly usage: Readonly<Usage>;
  readonly notes: ReadonlySet<string>;
  /**
   * Returns a skill's name, `NONE`, or all the skills that one reply called. Throws a `ModelError` if there is no
   * answer.
   */
  pick(input: string, signal?: AbortSignal): Promise<string | string[]>;
  /** Whether the model calls a tool when instructed to. Called if no phrase picked a skill. */
  canPick?(signal?: AbortSignal): Promise<boolean>;
  /** Returns the words of `input` that match `skill`, by descending weight. */
  listMatchingWords?(input: string, skill: string): string[];
  /** Synchronously terminates the selector's processes and removes its files. Idempotent. */
  close?(): void;
}

export interface SelectorAnswer {
  pick: string;
  /** The other skills that the same reply called. */
  also?: string[];
  /** When a stored answer was recorded, in ISO 8601. Absent in files written before this field existed. */
  at?: string;
}

export type Trial =
  | (SelectorAnswer & { source: 'asked' | 'cached' | 'resumed' })
  /** `nextStep` is set if retrying would not help. */
  | { pick: null; error: string; nextStep?: string };

export interface CaseResult extends Case {
  /** One for each repeat: a name, `NONE`, or null for an error. */
  picks: (string | null)[];
  hits: number;
  /** The repeats gave different answers. */
  unstable: boolean;
  errors?: string[];
  /** The skills of each reply that called several. Its pick is the first wrong one, if there is one. */
  calledTogether?: string[][];
  /** Word matching only, on a miss: the phrase's words that each skill involved has. */
  words?: { skill: string; words: string[] }[];
}

export interface SkillResult {
  name: string;
  phrases: number;
  /** Null if no answered trial applies to the skill. */
  recall: number | null;
  precision: number | null;
  /** True if no answered phrase that expects the skill picked it. */
  neverPicked: boolean;
}

export type PickKind = 'own' | 'competitor' | 'built-in' | 'none';

/** A group of misses in which the selector picked `thief` instead of one of `victims`. */
export interface Misselection {
  /** The right answers; for a `should_trigger: false` phrase, none. */
  victims: string[];
  thief: string;
  thiefKind: PickKind;
  trials: number;
  /** Indexes into `cases`. */
  cases: number[];
}

export interface BaselineComparison {
  /** The earlier result's provider and model. */
  against: string;
  /** Phrases answered in both runs, and the two scores on those alone. */
  compared: number;
  before: number;
  after: number;
  added: number;
  removed: number;
  fixed: string[];
  broken: string[];
  /** From a two-sided permutation test on the change in each phrase's hit rate. */
  pValue: number;
  change: 'better' | 'worse' | 'within-noise';
}

export type Gate = 'passed' | 'failed' | 'not-enforced' | 'inconclusive';

export interface EvalResult {
  provider: Selector['provider'];
  model: string | null;
  /** Hits divided by answered trials. */
  score: number | null;
  interval: [low: number, high: number];
  /** Errors included. */
  trials: number;
  hits: number;
  errors: number;
  gate: Gate;
  /** Why the gate is not `passed`. */
  reasons: string[];
  /** Advice for a result that has no verdict. */
  nextStep?: string;
  min: number;
  minSkill: number | null;
  phrases: number;
  repeat: number;
  cached: number;
  resumed: number;
  /** Set when every trial is a stored answer: the day of the oldest, or null when they are not dated. */
  recordedOn?: string | null;
  usage: Usage;
  skills: SkillResult[];
  withoutPhrases: string[];
  notOffered: Suite['notOffered'];
  unconfirmed?: number;
  thefts: Misselection[];
  baseline?: BaselineComparison;
  notes: string[];
  cases: CaseResult[];
  /** With several selectors, the result of each. The fields above are then those of the one that did worst. */
  selectors?: EvalResult[];
  differences?: SelectorDifference[];
}

/** A phrase for which selectors mostly picked different skills. */
export interface SelectorDifference extends Case {
  /** The most frequent pick of each of `selectors`, or null if it gave no answer. */
  picks: (string | null)[];
}
