/** Returns a new signal that aborts when any of `signals` does. Undefined entries are skipped. */
export function combineSignals(...signals: readonly (AbortSignal | undefined)[]): AbortSignal {
  return AbortSignal.any(signals.filter((signal) => signal !== undefined));
}
