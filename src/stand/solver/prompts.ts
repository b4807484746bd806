import type { TargetPrompts } from '../target.js';
import type { Task } from '../tasks/types.js';

const CLAIMS_SAMPLE = '[{"file": "lib/Example.php", "line": 12, "quote": "…", "claim": "…"}]';

const REVIEW_INSTRUCTIONS = {
  ru: (root: string) =>
    `Ничего не меняй. В конце ответа перечисли расхождения одним блоком json: ${CLAIMS_SAMPLE}. file — путь от ${root}, quote — эта строка кода дословно, claim — что в ней не так. Если замечание не о строке, опусти line и quote.`,
  en: (root: string) =>
    `Change nothing. End your answer with the departures as one json block: ${CLAIMS_SAMPLE}. file is a path from ${root}, quote is that line of code word for word, and claim is what is wrong with it. Leave out line and quote where a claim is about no one line.`,
};
const ATTACHMENTS_HEADING = { ru: 'Файлы к задаче:', en: 'The files for this task:' };

export function buildTaskPrompt(task: Task, { solver }: TargetPrompts): string {
  const language = detectTaskLanguage(task);
  const request = [task.preamble, task.phrase].filter((part) => part !== '').join(' ');
  const attachmentLines = task.attachments?.map(({ target }) => `- ${target}`) ?? [];
  if (attachmentLines.length > 0) return [request, '', ATTACHMENTS_HEADING[language], ...attachmentLines].join('\n');
  return task.kind === 'review' ? `${request}\n\n${REVIEW_INSTRUCTIONS[language](solver[language].root)}` : request;
}

export function buildCorrectionsPrompt(task: Task, { solver }: TargetPrompts, symptoms: readonly string[]): string {
  return [solver[detectTaskLanguage(task)].corrections, ...symptoms.map((symptom) => `- ${symptom}`)].join('\n');
}

/**
 * Returns the language of the task's phrase. The stand's additions use it, so that they do not change the solver's
 * language.
 */
function detectTaskLanguage(task: Task): 'en' | 'ru' {
  return /[а-яё]/i.test(task.phrase) ? 'ru' : 'en';
}
