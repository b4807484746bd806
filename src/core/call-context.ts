import { AsyncLocalStorage } from 'node:async_hooks';

export const LOCALES = ['en', 'ru'] as const;
export type Locale = (typeof LOCALES)[number];

/** The settings that hold for a whole command or API call, and that code at any depth needs. */
export interface CallContext {
  /** The language of messages. */
  locale: Locale;
  /** The encoding of text files that are neither UTF-8 nor UTF-16 with a byte order mark. */
  encoding?: string;
}

const processContext: CallContext = { locale: 'en' };
const storage = new AsyncLocalStorage<CallContext>({ defaultValue: processContext });

export function getCallContext(): Readonly<CallContext> {
  return storage.getStore()!;
}

/** Sets the context of all code that is not inside `runInCallContext`. The CLI runs one command, so it uses this. */
export function updateProcessContext(settings: Partial<CallContext>): void {
  Object.assign(processContext, settings);
}

/** Overrides the context for `callback` and the asynchronous work that it starts, and for no concurrent call. */
export function runInCallContext<Result>(settings: Partial<CallContext>, callback: () => Result): Result {
  return storage.run({ ...getCallContext(), ...settings }, callback);
}
