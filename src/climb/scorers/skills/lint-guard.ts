import { t } from '../../../core/messages.js';
import type { SkillsClimbContext } from './config.js';

/** Lint messages by rule and skill. A step may not increase the count under any key. */
export type LintMessagesByRule = Record<string, string[]>;

const GUARDED_WARNINGS = new Set(['description-vendor', 'description-boundary', 'listing-budget']);

export async function collectGuardedFindings({
  project,
  skillsDirectory,
  codeDirectories,
}: SkillsClimbContext): Promise<LintMessagesByRule> {
  const { lintProject } = await import('../../../lint/lint.js');
  const { findings } = await lintProject(project, { dir: skillsDirectory, code: codeDirectories });
  const messagesByRule: LintMessagesByRule = {};
  for (const { rule, severity, skill, message } of findings) {
    if (severity !== 'error' && !GUARDED_WARNINGS.has(rule)) continue;
    // The budget applies to the whole set, and the skill that exceeds it can change with any edit.
    (messagesByRule[rule === 'listing-budget' ? rule : `${rule} in ${skill}`] ??= []).push(message);
  }
  return messagesByRule;
}

export function describeNewLintFinding(before: LintMessagesByRule, after: LintMessagesByRule): string | undefined {
  for (const [ruleKey, messages] of Object.entries(after)) {
    const knownMessages = before[ruleKey] ?? [];
    if (messages.length <= knownMessages.length) continue;
    return t('lint has a new finding, {ruleKey}: {messages}', {
      ruleKey,
      messages: messages.find((message) => !knownMessages.includes(message)) ?? messages[0]!,
    });
  }
  return undefined;
}
