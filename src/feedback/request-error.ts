const STATUS_BY_CODE = {
  VALIDATION_ERROR: 400,
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  TOO_LARGE: 413,
  RATE_LIMITED: 429,
  INTERNAL_ERROR: 500,
  STORAGE_FULL: 507,
} as const;

type RequestErrorCode = keyof typeof STATUS_BY_CODE;

/**
 * An error with a code of the feedback protocol. Its message is sent to the client, so it must contain no server
 * details.
 */
export class RequestError extends Error {
  readonly status: (typeof STATUS_BY_CODE)[RequestErrorCode];

  constructor(
    readonly code: RequestErrorCode,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
    this.name = 'RequestError';
    this.status = STATUS_BY_CODE[code];
  }
}
