import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { parseJsonTree, findJsonProperty, type JsonNode } from '../../core/json.js';
import { LineIndex } from '../../core/lines.js';
import { t } from '../../core/messages.js';
import { readTextFile } from '../../core/text-file.js';
import { formatRelativePath, isPathInside } from '../../core/paths.js';
import { EVALS_DIRECTORY } from '../../skills/phrases.js';
import { createPlaceholderTask, recordProblems } from './problems.js';
import type { Fixture, ChecklistItem, TaskProblem, Task, TaskFile } from './types.js';

const TITLE_WIDTH = 60;

/** Returns the path at which skill-creator stores a skill's cases. */
export function getEvalsFilePath(skillDirectory: string): string {
  return path.join(skillDirectory, EVALS_DIRECTORY, 'evals.json');
}

/**
 * Reads the cases in `files` as tasks with absolute paths. `tasksPath` is the file or directory in which they were
 * found.
 */
export function readSkillEvals(tasksPath: string, files: readonly string[], cwd: string): TaskFile {
  const problems: TaskProblem[] = [];
  const tasksById = new Map<string, Task>();
  for (const file of files) {
    for (const { task, mistakes: caseProblems } of new EvalsReader(file, formatRelativePath(cwd, file)).readCases()) {
      const { id, source, line } = task;
      const isRepeated = tasksById.has(id.toLowerCase());
      if (isRepeated)
        caseProblems.push({
          source,
          line,
          message: t('There is a task {id} already. Give this one another id.', { id }),
        });
      const taskId = isRepeated ? `${id}-case-${tasksById.size + 1}` : id;
      tasksById.set(taskId.toLowerCase(), { ...task, id: taskId });
      problems.push(...caseProblems.map((problem) => ({ ...problem, taskId })));
    }
  }
  const [name, directory] = [
    formatRelativePath(cwd, tasksPath),
    files.includes(tasksPath) ? path.dirname(tasksPath) : tasksPath,
  ];
  const tasks = [...tasksById.values()];
  return recordProblems({ path: tasksPath, dir: directory, name, tasks, unreadable: new Map(), notices: [] }, problems);
}

class EvalsReader {
  private readonly text: string;
  private readonly lines: LineIndex;
  private readonly skillDirectory: string;
  /** The problems of the case that is being read. */
  private readonly problems: TaskProblem[] = [];

  constructor(
    file: string,
    private readonly source: string,
  ) {
    this.text = readTextFile(file).text;
    this.lines = new LineIndex(this.text);
    this.skillDirectory = path.resolve(file, '../..');
  }

  /** Returns each case with its problems. A file with no readable case yields one placeholder task. */
  readCases(): { task: Task; mistakes: TaskProblem[] }[] {
    const nodes = this.findCaseNodes();
    if (nodes.length === 0) return [{ task: this.createPlaceholder('evals', 1), mistakes: this.problems }];
    return nodes.map((node, index) => ({ task: this.readCase(node, index), mistakes: this.problems.splice(0) }));
  }

  private createPlaceholder(caseId: string, line: number): Task {
    const id = `${path.basename(this.skillDirectory)}-${caseId}`
      .replace(/[^\p{L}\d._-]+/gu, '-')
      .replace(/^[._-]+/, '');
    return createPlaceholderTask({ id, title: this.source, line, source: this.source });
  }

  private findCaseNodes(): JsonNode[] {
    const parsed = parseJsonTree(this.text);
    if (parsed.error)
      return this.reportProblem(parsed.error, t('This is not JSON: {message}.', { message: parsed.error.message }));
    const cases = parsed.root.type === 'array' ? parsed.root : findJsonProperty(parsed.root, 'evals');
    if (cases?.type !== 'array' || !cases.children?.length) {
      return this.reportProblem(cases ?? parsed.root, t('The file needs "evals": a list of at least one case.'));
    }
    return cases.children;
  }

  private readCase(node: JsonNode, index: number): Task {
    const prompt = getNodeText(findJsonProperty(node, 'prompt'));
    const skill = path.basename(this.skillDirectory);
    const line = this.getLineNumber(node);
    const placeholder = this.createPlaceholder(String(findJsonProperty(node, 'id')?.value ?? index + 1), line);
    if (!prompt) {
      this.reportProblem(node, t('This case needs a "prompt".'));
      return placeholder;
    }
    const attachments = this.readList(node, 'files').flatMap((file) => this.readAttachment(file));
    return {
      id: placeholder.id,
      title: getNodeText(findJsonProperty(node, 'name')) ?? prompt.split('\n')[0]!.slice(0, TITLE_WIDTH),
      line,
      kind: 'solve',
      module: '',
      preamble: '',
      phrase: prompt,
      expectedSkills: { names: [skill], line },
      start: [],
      solution: undefined,
      fixtures: [],
      attachments,
      prose: true,
      source: this.source,
      items: this.readItems(node),
    };
  }

  /**
   * Reads the expectations. skill-creator's instructions also call them "assertions", and omit them from a first draft.
   */
  private readItems(node: JsonNode): ChecklistItem[] {
    const listed = ['expectations', 'assertions'].flatMap((key) => this.readList(node, key));
    const expected = findJsonProperty(node, 'expected_output');
    const statements = listed.length === 0 && expected && getNodeText(expected) ? [expected] : listed;
    if (statements.length === 0)
      this.reportProblem(node, t('This case needs "expectations", or an "expected_output".'));
    return statements.flatMap((statement, index) => {
      const parts = ['text', 'description', 'name'].map((key) => findJsonProperty(statement, key));
      const text = [statement, ...parts].map(getNodeText).find((candidate) => candidate !== undefined);
      if (!text) return this.reportProblem(statement, t('Write an expectation as a sentence in quotes.'));
      const line = this.getLineNumber(statement);
      return [{ id: String(index + 1), text, line, lastLine: line, checks: [] }];
    });
  }

  /**
   * Resolves an attachment, which must be inside the skill: the set may be untrusted, and attachments are sent to a
   * model.
   */
  private readAttachment(node: JsonNode): Fixture[] {
    const relativePath = getNodeText(node)?.replaceAll('\\', '/');
    if (!relativePath) return this.reportProblem(node, t('Write a file as its path in quotes.'));
    const roots = [this.skillDirectory, path.join(this.skillDirectory, EVALS_DIRECTORY)];
    const root = roots.find((directory) => existsSync(path.resolve(directory, relativePath)));
    if (!root)
      return this.reportProblem(
        node,
        t('There is no file "{path}". Paths are relative to the skill\'s directory.', { path: relativePath }),
      );
    const source = path.resolve(root, relativePath);
    if (!isPathInside(root, source) || !isPathInside(realpathSync(this.skillDirectory), realpathSync(source))) {
      return this.reportProblem(
        node,
        t('"{path}" is outside the skill\'s directory. Copy it into evals/files.', { path: relativePath }),
      );
    }
    if (isPathInside(source, getEvalsFilePath(this.skillDirectory))) {
      return this.reportProblem(
        node,
        t('"{written}" holds the expectations themselves. Name the files one by one.', { written: relativePath }),
      );
    }
    return [{ source, target: formatRelativePath(root, source), line: this.getLineNumber(node) }];
  }

  private readList(node: JsonNode, key: string): JsonNode[] {
    const list = findJsonProperty(node, key);
    if (!list || list.type === 'null') return [];
    return list.type === 'array'
      ? (list.children ?? [])
      : this.reportProblem(list, t('"{key}" must be a list.', { key }));
  }

  private getLineNumber({ offset }: { offset: number }): number {
    return this.lines.getPosition(offset).line;
  }

  private reportProblem(node: { offset: number }, message: string): [] {
    this.problems.push({ source: this.source, line: this.getLineNumber(node), message });
    return [];
  }
}

function getNodeText(node: JsonNode | undefined): string | undefined {
  return (node?.type === 'string' && (node.value as string).trim()) || undefined;
}
