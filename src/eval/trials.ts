import { t } from '../core/messages.js';
import { combineSignals } from '../core/signals.js';
import {
  MAX_CONSECUTIVE_REJECTIONS,
  ModelError,
  getToolSupportAdvice,
  IncompatibleEndpointError,
} from '../models/errors.js';
import { NONE } from '../skills/types.js';
import { computeTrialKey, type AnswerStore } from './answers/answer-file.js';
import type { SelectorAnswer, Selector, Trial } from './types.js';

export interface RunControl {
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

export interface TrialPlan extends RunControl {
  repeat: number;
  concurrency: number;
  maxErrors: number;
  controlCall: boolean;
  cache?: AnswerStore;
  checkpoint?: AnswerStore;
}

interface PlannedTrial {
  input: string;
  round: number;
}

/** After this many consecutive trials exhaust their retries, the endpoint is considered down. */
const MAX_CONSECUTIVE_FAILURES = 8;

/** Runs `plan.repeat` trials of each distinct input. A setup error aborts all of them and is thrown. */
export function runTrials(selector: Selector, inputs: string[], plan: TrialPlan): Promise<Map<string, Trial[]>> {
  return new TrialRun(selector, inputs, plan).run();
}

class TrialRun {
  private readonly trials: Map<string, Trial[]>;
  /** Aborts the run without a result. */
  private readonly runController = new AbortController();
  /** Aborts the requests, so that the remaining trials are recorded as errors. */
  private readonly requestController = new AbortController();
  private readonly runSignal: AbortSignal;
  private readonly requestSignal: AbortSignal;
  private errorCount = 0;
  private consecutiveFailures = 0;
  private consecutiveRejections = 0;
  /**
   * Trials that picked no skill, before the selector has shown that it can pick one. They are not stored yet, because a
   * server that ignores tools gives the same answer. Undefined once tool support is verified.
   */
  private unverifiedTrials: PlannedTrial[] | undefined;

  constructor(
    private readonly selector: Selector,
    inputs: string[],
    private readonly plan: TrialPlan,
  ) {
    this.trials = new Map(inputs.map((input) => [input, []]));
    this.runSignal = combineSignals(plan.signal, this.runController.signal);
    this.requestSignal = combineSignals(this.runSignal, this.requestController.signal);
    this.unverifiedTrials = selector.canPick && [];
  }

  async run(): Promise<Map<string, Trial[]>> {
    const { repeat, concurrency, onProgress } = this.plan;
    const rounds = Array.from({ length: repeat }, (_, round) => round);
    const planned = rounds.flatMap((round) => [...this.trials.keys()].map((input) => ({ input, round })));
    const pending = planned.values();
    let completedCount = 0;
    const runWorker = async (): Promise<void> => {
      for (const trial of pending) {
        this.runSignal.throwIfAborted();
        this.recordTrial(trial, this.findStoredTrial(trial) ?? (await this.runTrial(trial)));
        onProgress?.(++completedCount, planned.length);
      }
    };
    onProgress?.(0, planned.length);
    // Wait for every worker, so that no request or process is still running when this throws.
    const workers = Array.from({ length: Math.min(concurrency, planned.length) }, runWorker);
    await Promise.all(workers.map((worker) => worker.catch((error: unknown) => this.runController.abort(error))));
    this.runSignal.throwIfAborted();
    if (this.unverifiedTrials?.length && this.plan.controlCall) await this.makeControlCall(this.unverifiedTrials);
    return this.trials;
  }

  private findStoredTrial({ input, round }: PlannedTrial): Trial | undefined {
    const { cache, checkpoint } = this.plan;
    if (!cache && !checkpoint) return undefined;
    const key = computeTrialKey(input, round);
    const cached = cache?.get(key);
    if (cached) return { ...cached, source: 'cached' };
    const resumed = checkpoint?.get(key);
    if (!resumed) return undefined;
    cache?.put(key, resumed);
    return { ...resumed, source: 'resumed' };
  }

  private async runTrial(trial: PlannedTrial): Promise<Trial> {
    try {
      this.requestController.signal.throwIfAborted();
      const [pick = NONE, ...others] = [await this.selector.pick(trial.input, this.requestSignal)].flat();
      const answer = { pick, also: others.length > 0 ? others : undefined };
      this.consecutiveFailures = 0;
      this.consecutiveRejections = 0;
      if (pick !== NONE) this.storeUnverifiedTrials();
      if (this.unverifiedTrials) this.unverifiedTrials.push(trial);
      else this.storeAnswer(trial, answer);
      return { ...answer, source: 'asked' };
    } catch (error) {
      return this.handleTrialError(error);
    }
  }

  private async makeControlCall(unverifiedTrials: readonly PlannedTrial[]): Promise<void> {
    try {
      this.requestController.signal.throwIfAborted();
      if (await this.selector.canPick?.(this.requestSignal)) return this.storeUnverifiedTrials();
      throw new IncompatibleEndpointError(
        t('The model called no tool, even when told to: the server seems to ignore tools.'),
        {
          nextStep: getToolSupportAdvice(),
        },
      );
    } catch (error) {
      const failedTrial = this.handleTrialError(error);
      for (const trial of unverifiedTrials) this.recordTrial(trial, failedTrial);
    }
  }

  private storeUnverifiedTrials(): void {
    for (const trial of this.unverifiedTrials ?? []) this.storeAnswer(trial, { pick: NONE });
    this.unverifiedTrials = undefined;
  }

  private handleTrialError(error: unknown): Trial {
    if (!(error instanceof ModelError) || error.kind === 'setup') throw error;
    this.errorCount++;
    if (error.kind === 'request') {
      const isRecurring =
        ++this.consecutiveRejections >= MAX_CONSECUTIVE_REJECTIONS && this.errorCount > this.plan.maxErrors;
      if (isRecurring || error instanceof IncompatibleEndpointError) this.requestController.abort(error);
      return { pick: null, error: error.message, nextStep: error.nextStep };
    }
    if (error.kind === 'busy' || error.kind === 'outage') this.consecutiveFailures++;
    if (this.consecutiveFailures >= MAX_CONSECUTIVE_FAILURES && this.errorCount > this.plan.maxErrors) {
      this.requestController.abort(
        new ModelError('outage', t('Given up, as the endpoint seems down. {cause}', { cause: error.message })),
      );
    }
    return { pick: null, error: error.message };
  }

  private recordTrial({ input, round }: PlannedTrial, trial: Trial): void {
    this.trials.get(input)![round] = trial;
  }

  private storeAnswer({ input, round }: PlannedTrial, answer: SelectorAnswer): void {
    for (const store of [this.plan.cache, this.plan.checkpoint]) store?.put(computeTrialKey(input, round), answer);
  }
}
