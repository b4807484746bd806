import { createTwoFilesPatch } from 'diff';
import * as z from 'zod/mini';
import { t } from '../../../core/messages.js';
import type { TextFile } from '../../../core/text-file.js';
import { completeJson } from '../../../models/json.js';
import { buildTaskPrompt } from '../../solver/prompts.js';
import type { TaskSet, TargetPrompts } from '../../target.js';
import { CheckSyntaxError } from '../../tasks/check-scanner.js';
import { parseCheck } from '../../tasks/checks.js';
import type { TaskSyntax } from '../../tasks/syntax.js';
import type { Task } from '../../tasks/types.js';
import type { ChecklistJudge } from './judge.js';

export interface CheckDraft {
  /** A unified diff of the task file; empty if nothing was proposed. The file is not modified. */
  diff: string;
  rejected: { line: number; check: string; reason: string }[];
}

const buildSystemPrompt = ({
  draft,
}: TargetPrompts): string => `${draft} EXPECT is prints PATTERN, omits PATTERN or equals "TEXT".
PATTERN is "text" or /regular expression/i. All checks of an item must hold.
Use only names that the prompt or the item fixes: a solver is free to choose the others. A check must pass for every right \
solution and fail for a wrong one. Where no check can do that, give none.
Reply with JSON alone: {"items": [{"id": "…", "checks": ["…"]}]}`;

const PROPOSALS_SCHEMA = z.object({
  items: z.array(z.object({ id: z.union([z.string(), z.number()]), checks: z.array(z.string()) })),
});

/** Asks the judge's model to propose checks for the items that have none, and returns them as a diff. */
export async function draftChecks(
  { model, signal }: ChecklistJudge,
  { file, target }: TaskSet,
  { text, bom }: TextFile,
  tasks: readonly Task[],
): Promise<CheckDraft> {
  // The entries at odd indexes are the line endings.
  const parts = text.split(/(\r\n?|\n)/);
  const rejected: CheckDraft['rejected'] = [];
  const requestedLines = new Set<number>();
  for (const task of tasks.filter(({ kind }) => kind !== 'installed')) {
    const uncheckedItems = task.items.filter(({ checks, line }) => checks.length === 0 && !requestedLines.has(line));
    if (uncheckedItems.length === 0) continue;
    const items = uncheckedItems.map((item) => ({ id: item.id, text: item.text }));
    const prompt = JSON.stringify({ module: task.module, prompt: buildTaskPrompt(task, target.prompts), items });
    const proposals = await completeJson(
      model,
      { system: buildSystemPrompt(target.prompts), prompt, temperature: 0, maxTokens: 4000 },
      PROPOSALS_SCHEMA,
      signal,
    );
    for (const { id, line, lastLine } of uncheckedItems) {
      requestedLines.add(line);
      for (const proposedCheck of proposals.items.find((item) => String(item.id) === id)?.checks ?? []) {
        const check = proposedCheck.replace(/^\s*check:/, '').trim();
        const reason = findCheckError(check, target.syntax);
        if (reason) rejected.push({ line, check, reason });
        else parts[2 * (lastLine - 1)] += ` <!-- check: ${check} -->`;
      }
    }
  }
  const byteOrderMark = bom ? '\ufeff' : '';
  const [before, after] = [byteOrderMark + text, byteOrderMark + parts.join('')];
  if (before === after) return { diff: '', rejected };
  return {
    diff: createTwoFilesPatch(`a/${file.name}`, `b/${file.name}`, before, after).replace(/^=+\n/, ''),
    rejected,
  };
}

function findCheckError(check: string, syntax: TaskSyntax): string | undefined {
  if (/-->|<!--|[^\P{Cc}\t]/u.test(check)) return t('It does not fit in a comment on one line.');
  try {
    parseCheck(check, syntax);
    return undefined;
  } catch (error) {
    if (error instanceof CheckSyntaxError) return error.message;
    throw error;
  }
}
