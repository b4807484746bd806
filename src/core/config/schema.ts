import * as z from 'zod/mini';
import { LOCALES } from '../call-context.js';
import { isEncodingSupported } from '../decode.js';
import { t } from '../messages.js';

const MAIN_VERSION = /^\d+\.\d+\.\d+$/;

const nonEmptyString = z.string().check(z.minLength(1));
const optionalString = z.optional(nonEmptyString);
const optionalStringList = z.optional(z.array(nonEmptyString));
const ratio = z.number().check(z.minimum(0), z.maximum(1));
const nonNegativeInteger = z.int().check(z.minimum(0));
const positiveInteger = z.int().check(z.minimum(1));
const timeoutSeconds = z.number().check(z.positive(), z.maximum(86_400));

export const lintSection = z.strictObject({
  preset: z.optional(z.enum(['standard', 'spec'])),
  rules: z.optional(z.record(z.string(), z.enum(['error', 'warning', 'off']))),
  ignore: z.optional(z.array(z.string())),
  maxWarnings: z.optional(nonNegativeInteger),
  listingBudget: z.optional(positiveInteger),
  baseline: z.optional(z.string()),
});

export const evalSection = z.strictObject({
  provider: z.optional(z.enum(['openai', 'anthropic', 'offline'])),
  model: optionalString,
  url: optionalString,
  reasoningEffort: optionalString,
  requestTimeout: z.optional(timeoutSeconds),
  retries: z.optional(nonNegativeInteger),
  concurrency: z.optional(positiveInteger),
  repeat: z.optional(positiveInteger),
  turns: z.optional(positiveInteger),
  min: z.optional(ratio),
  minSkill: z.optional(ratio),
  maxErrors: z.optional(nonNegativeInteger),
  with: optionalStringList,
  cacheDir: optionalString,
});

/** The keys of the `stand` section that configure `stand run`. */
const standRunKeys = {
  target: z.optional(z.enum(['bitrix', 'project'])),
  project: z.optional(
    z.strictObject({
      /**
       * A shell command that installs the dependencies of a task's start directory. It runs once for each start
       * directory.
       */
      setup: optionalString,
      /** Whether `setup` may use the network. No other command ever can. */
      network: z.optional(z.boolean()),
      /** The names of the environment variables that are passed to `setup`. */
      env: optionalStringList,
      /** A Docker image in which `setup` and the checks run, instead of bubblewrap. */
      image: optionalString,
    }),
  ),
  tasks: optionalString,
  out: optionalString,
  solverModel: optionalString,
  /** The timeout of one solver session, in seconds. */
  solverTimeout: z.optional(timeoutSeconds),
  maxTurns: z.optional(z.int().check(z.positive())),
  /** The cost limit of one attempt, in US dollars. */
  maxCost: z.optional(z.number().check(z.positive())),
  /** The limit on input and output tokens of one attempt. */
  maxTokens: z.optional(z.int().check(z.positive())),
};

const standSection = z.strictObject({
  portal: z.optional(z.string()),
  docker: z.optional(
    z.strictObject({
      root: optionalString,
      user: optionalString,
      cron: optionalString,
    }),
  ),
  practice: z.optional(
    z.strictObject({
      /** The version of the `main` module that the practice portal reports. */
      mainVersion: z.optional(
        z.string().check(z.regex(MAIN_VERSION, { error: () => t('Expected a version such as 23.300.0') })),
      ),
      /** A directory of the user's stand-ins for Bitrix modules, with one subdirectory for each module. */
      standIns: optionalString,
    }),
  ),
  /** The timeout, in seconds, of one request to the kernel: a wizard step, an agent or a page. */
  timeout: z.optional(timeoutSeconds),
  /** A shell command that restores the portal when a reset cannot. */
  restore: optionalString,
  masks: optionalStringList,
  allow: optionalStringList,
  temporary: optionalStringList,
  caches: optionalStringList,
  keep: optionalStringList,
  ...standRunKeys,
});

export const configSchema = z.strictObject({
  $schema: z.optional(z.string()),
  /** The format's version; a file without one is version 1. */
  version: z.optional(z.literal(1)),
  lang: z.optional(z.enum(LOCALES)),
  encoding: z.optional(
    nonEmptyString.check(
      z.refine(isEncodingSupported, { error: () => t('expected an encoding name such as windows-1251') }),
    ),
  ),
  dir: optionalString,
  code: z.optional(
    z.union([nonEmptyString, z.array(nonEmptyString)], {
      error: () => t('expected a directory or a list of directories'),
    }),
  ),
  prefix: optionalString,
  feedback: z.optional(z.string()),
  lint: z.optional(lintSection),
  eval: z.optional(evalSection),
  stand: z.optional(standSection),
});

export type Config = z.infer<typeof configSchema>;
