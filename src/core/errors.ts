/** 0: the check passed. 1: the check failed. 2: the check could not run. */
export type ExitStatus = 0 | 1 | 2;

/** An error that prevents a verdict. The CLI prints `message` and `nextStep`, and exits with status 2. */
export class CannotCheckError extends Error {
  constructor(
    message: string,
    readonly nextStep: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.name = 'CannotCheckError';
  }
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Returns the system error code of `error`, such as `ENOENT`, if it has one. */
export function getErrorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
