import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import { AGENT_NAMES, DEFAULT_AGENT, type AgentName } from '../agent/agents.js';
import { prepareAgent } from '../agent/prepare.js';
import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';
import { formatRelativePath, resolvePackagePath } from '../core/paths.js';
import { resolveCodeDirectories, type Project } from '../core/project.js';
import { requireModel } from '../models/settings.js';
import { diagnoseBubblewrap } from '../sandbox/bubblewrap.js';
import { loadOfferedSet } from '../skills/layout.js';
import { resolvePortalName, startPortal } from '../stand/targets/bitrix/portal/backends/start.js';

export const TIERS = ['lint', 'eval', 'stand', 'climb'] as const;
export type Tier = (typeof TIERS)[number];

export interface Requirement {
  name: string;
  /** The tiers whose command gives no verdict without this requirement. */
  neededBy: Tier[];
  /** The other features that use it. */
  adds?: string;
  /** True if an alternative exists, so that its absence is no problem. */
  optional?: boolean;
  present: boolean;
  /** What was found, or the cause of the failure. */
  detail: string;
  nextStep?: string;
}

export interface Diagnosis {
  /** `meanwhile` describes what already works in a tier that is not ready. */
  tiers: { name: Tier; ready: boolean; missing: string[]; meanwhile?: string }[];
  needs: Requirement[];
  /** The directory that messages refer to as docs/. */
  manual: string;
}

/** `run` describes what it found, or throws the error that the tier itself would throw. */
type Probe = Pick<Requirement, 'name' | 'neededBy' | 'adds' | 'optional'> & {
  run: (project: Project) => string | Promise<string>;
};

const listProbes = (): Probe[] => [
  { name: 'skills', neededBy: ['lint', 'eval'], run: describeSkills },
  { name: 'code', neededBy: [], adds: t("lint's check of names, the stand's guesses"), run: describeCode },
  { name: 'model', neededBy: ['eval'], adds: t('the judges, climb skills'), run: describeModel },
  { name: 'portal', neededBy: ['stand'], run: describePortal },
  ...AGENT_NAMES.map(createAgentProbe),
  { name: 'bubblewrap', neededBy: ['stand'], adds: 'climb run', run: checkBubblewrap },
  { name: 'git', neededBy: ['climb'], run: getGitVersion },
];

const getFallbacks = (): Partial<Record<Tier, { optionalRequirements: string[]; description: string }>> => ({
  eval: { optionalRequirements: ['model'], description: t('it matches words and gives no verdict') },
  stand: {
    optionalRequirements: [DEFAULT_AGENT, 'bubblewrap'],
    description: t('stand verify and stand run --solver reference work'),
  },
});

const PHP_EXTENSIONS = ['mysqli', 'mbstring', 'dom'];
const PHP_PACKAGES = 'php-cli php-mysql php-mbstring php-xml';

/** Probes the requirements of each tier. Calls no model and changes no portal. */
export async function checkRequirements(project: Project): Promise<Diagnosis> {
  const needs = await Promise.all(
    listProbes().map(async ({ run, ...probe }): Promise<Requirement> => {
      try {
        return { ...probe, present: true, detail: await run(project) };
      } catch (error) {
        if (!(error instanceof CannotCheckError)) throw error;
        return { ...probe, present: false, detail: error.message, nextStep: error.nextStep };
      }
    }),
  );
  const tiers = TIERS.map((name) => {
    const missing = needs
      .filter((requirement) => !requirement.present && requirement.neededBy.includes(name))
      .map((requirement) => requirement.name);
    if (missing.length === 0) return { name, ready: true, missing };
    const fallback = getFallbacks()[name];
    const meanwhile = missing.every((requirement) => fallback?.optionalRequirements.includes(requirement))
      ? fallback?.description
      : undefined;
    return { name, ready: false, missing, meanwhile };
  });
  return { tiers, needs, manual: resolvePackagePath('docs') };
}

/** Throws if any of the `required` tiers is not ready. */
export function requireTiers({ tiers }: Diagnosis, required: readonly Tier[] = []): void {
  const unready = tiers.filter(({ name, ready }) => !ready && required.includes(name));
  if (unready.length === 0) return;
  const causes = unready.map(({ name, missing }) =>
    t('{name} needs {needs}', { name, needs: formatRequirementNames(missing) }),
  );
  throw new CannotCheckError(`${causes.join('; ')}.`, t('See the steps above.'));
}

/** Returns the translated `names`, separated by commas. */
export function formatRequirementNames(names: string[]): string {
  return names
    .map((name) =>
      t('{name, select, skills {skills} code {code} model {model} portal {portal} other {{name}}}', { name }),
    )
    .join(', ');
}

function formatInstallAdvice(packages: string): string {
  return t('On Debian or Ubuntu: apt-get install {packages}', { packages });
}

function describeSkills(project: Project): string {
  const { dir: directory, skills } = loadOfferedSet(project);
  const phraseCount = skills.flatMap((skill) => skill.phraseFiles).flatMap((file) => file.phrases).length;
  return t(
    '{skills, plural, one {# skill} other {# skills}} with {phrases, plural, one {# phrase} other {# phrases}} in {dir}',
    { skills: skills.length, phrases: phraseCount, dir: formatRelativePath(project.cwd, directory) },
  );
}

function describeCode(project: Project): string {
  const directories = resolveCodeDirectories(project);
  const missingDirectory = directories.find((directory) => !existsSync(directory));
  if (directories.length > 0 && !missingDirectory)
    return directories.map((directory) => formatRelativePath(project.cwd, directory)).join(', ');
  const cause = missingDirectory
    ? t('{dir} does not exist.', { dir: missingDirectory })
    : t('No library is configured.');
  throw new CannotCheckError(cause, t('Set "code" in .bxshef.json to its directory, or pass lint --code.'));
}

function describeModel(project: Project): string {
  const { model, url } = requireModel(project, {}, t("Eval's gate"));
  return t('{model} at {url} (not called; try it with bxshef eval try "a phrase")', { model, url });
}

function createAgentProbe(name: AgentName): Probe {
  const describeAgent = async (project: Project): Promise<string> => {
    const { title, executable } = await prepareAgent(name, project, {}, { sandboxed: false });
    const missingHelper = executable.helpers.find(({ path }) => !path);
    if (!missingHelper) return `${title} ${executable.version}`;
    throw new CannotCheckError(
      t('{title} {version} is here, but without {command} it cannot work in the sandbox.', {
        title,
        version: executable.version,
        command: missingHelper.command,
      }),
      formatInstallAdvice(missingHelper.systemPackage),
    );
  };
  if (name === DEFAULT_AGENT) return { name, neededBy: ['stand'], adds: 'eval --agent, climb run', run: describeAgent };
  return {
    name,
    neededBy: [],
    optional: true,
    adds: 'eval --agent, stand run --solver, climb run --proposer',
    run: describeAgent,
  };
}

async function checkBubblewrap({ env }: Project): Promise<string> {
  const problem = await diagnoseBubblewrap(env);
  if (problem) throw new CannotCheckError(problem.cause, problem.nextStep);
  return t('makes a sandbox');
}

async function getGitVersion({ env }: Project): Promise<string> {
  if (process.platform === 'win32') throw new CannotCheckError(t('A climb needs a POSIX shell.'), t('Run it in WSL.'));
  const { stdout, failed } = await execa('git', ['--version'], { env, extendEnv: false, reject: false });
  if (failed) throw new CannotCheckError(t('git is not installed.'), formatInstallAdvice('git'));
  return stdout;
}

async function describePortal(project: Project): Promise<string> {
  const portal = await startPortal(project);
  try {
    const php = await portal.startPhp(['-r', 'echo PHP_VERSION, " ", implode(" ", get_loaded_extensions());']);
    php.stdin.end();
    const [version = '', ...loadedExtensions] = (await text(php.stdout)).split(' ');
    const [major = 0, minor = 0] = version.split('.').map(Number);
    const missing = PHP_EXTENSIONS.filter((extension) => !loadedExtensions.includes(extension));
    const name = resolvePortalName(project);
    if (!(major * 100 + minor >= 801))
      throw new CannotCheckError(
        t('There is no PHP 8.1 or later on the portal {name}.', { name }),
        formatInstallAdvice(PHP_PACKAGES),
      );
    if (missing.length > 0)
      throw new CannotCheckError(
        t('PHP on the portal {name} lacks {extensions}.', { name, extensions: missing.join(', ') }),
        formatInstallAdvice(PHP_PACKAGES),
      );
    return t('{name}, with PHP {version} (prove it with bxshef stand selftest)', { name: portal.name, version });
  } finally {
    await portal.close();
  }
}
