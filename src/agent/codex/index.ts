import { existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { readVariable } from '../../core/environment.js';
import type { Project } from '../../core/project.js';
import { RESPONSES_API } from '../apis.js';
import type { AgentSetup } from '../endpoint.js';
import type { Agent, AgentChoice, AgentConnection, AgentInstallation } from '../types.js';
import { buildCodexCommand } from './command.js';
import { resolveCodexEndpoint } from './endpoint.js';
import { parseEvents, parseListing } from './events.js';
import { parseRequestEvents } from './requests.js';
import { readTranscript } from './transcript.js';

export const codex: Agent = {
  title: 'Codex',
  npmPackage: '@openai/codex',
  executableVariable: 'BXSHEF_CODEX',
  skillsDirectory: '.agents/skills',
  api: RESPONSES_API,
  provider: 'openai',
  enforcesLimits: false,
  resolveInstallation,
  connect: createConnection,
  parseEvents,
  parseRequestEvents,
  parseListing,
  readTranscript,
};

export function getCodexSetup(project: Project, choice: AgentChoice): AgentSetup {
  const variables = { BXSHEF_CODEX_DESCRIPTIONS: areDescriptionsEnabled(project) ? '1' : undefined };
  return { url: resolveCodexEndpoint(project, choice).url, variables };
}

function areDescriptionsEnabled({ env }: Project): boolean {
  return /^(1|true)$/i.test(readVariable(env, 'BXSHEF_CODEX_DESCRIPTIONS') ?? '');
}

function createConnection(project: Project, choice: AgentChoice): AgentConnection {
  const endpoint = resolveCodexEndpoint(project, choice);
  const { model, reasoningEffort } = endpoint;
  const tuning = { model, reasoningEffort, showsDescriptions: areDescriptionsEnabled(project) };
  return {
    ...endpoint,
    fingerprint: (options) => ['codex', endpoint.route().upstream.href, tuning, options],
    buildCommand: (plan) => buildCodexCommand(plan, tuning),
  };
}

/**
 * Resolves npm's launcher script to the native executable, which is in the platform package together with the helpers
 * that it needs.
 */
function resolveInstallation(executablePath: string): AgentInstallation {
  const file = executablePath.endsWith('.js') ? resolveLauncherTarget(executablePath) : executablePath;
  const packageDirectory = path.resolve(file, '../..');
  return {
    path: file,
    root: existsSync(path.join(packageDirectory, 'codex-package.json')) ? packageDirectory : file,
    helpers: [],
  };
}

function resolveLauncherTarget(launcher: string): string {
  const name = `@openai/codex-${process.platform}-${process.arch}`;
  const vendorDirectories = (createRequire(launcher).resolve.paths(name) ?? []).map((directory) =>
    path.join(directory, name, 'vendor'),
  );
  const vendorDirectory = vendorDirectories.find(existsSync);
  const files = vendorDirectory
    ? readdirSync(vendorDirectory).map((target) => path.join(vendorDirectory, target, 'bin/codex'))
    : [];
  return files.flatMap((file) => [file, `${file}.exe`]).find(existsSync) ?? launcher;
}
