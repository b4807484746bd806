import { CannotCheckError } from '../core/errors.js';
import { LineIndex } from '../core/lines.js';
import { t } from '../core/messages.js';
import { formatRelativePath } from '../core/paths.js';
import type { Project } from '../core/project.js';
import { requireKnownEncoding, UnreadableFileError, type TextFile } from '../core/text-file.js';
import { isApiKeyMissing } from '../models/settings.js';
import { toPhraseKey } from '../skills/phrases.js';
import { loadOfferedSet, resolveCompetitorDirectories } from '../skills/layout.js';
import { findInvalidByte, isDamagedUtf8, isUndecodable } from '../skills/invalid-bytes.js';
import { readSkillSet } from '../skills/skill-set.js';
import type { Omission, PhraseFile, Skill, SkillSet } from '../skills/types.js';
import { DraftStore } from './phrases/drafts.js';
import type { EvalOptions } from './settings.js';
import type { Candidate, Case, Suite } from './types.js';

type SuiteOptions = Pick<EvalOptions, 'dir' | 'with' | 'only' | 'mayBeEmpty'>;
const MAX_LISTED_PROBLEMS = 10;
/** The frontmatter keys that decide what a selector is offered. */
const SELECTION_KEYS = new Set<string | undefined>(['name', 'description', 'disable-model-invocation']);

/**
 * Loads the skills to offer and the phrases to test. Throws if either is empty, unless `mayBeEmpty` allows no phrases.
 */
export function loadSuite(
  project: Project,
  options: SuiteOptions,
  set = loadOfferedSet(project, options.dir, options.with),
): Suite {
  const candidates = loadCandidates(project, options, set);
  const cases = buildCases(set, project.cwd);
  const expected = new Set(cases.flatMap((phrase) => phrase.expected));
  const unconfirmed = [
    ...set.skills.flatMap(({ phraseFiles }) => phraseFiles).flatMap((file) => file.unconfirmed),
    ...new DraftStore(project).readForSkills(set.skills),
  ];
  const suite = {
    candidates,
    cases: options.only && cases.length > 0 ? filterCases(cases, options.only, unconfirmed) : cases,
    notOffered: [...listNotOfferedSkills(set), ...listOmissions(set, project.cwd)],
    withoutPhrases: candidates.filter(({ name, competitor }) => !competitor && !expected.has(name)).map(getName),
    unconfirmed: unconfirmed.length || undefined,
  };
  if (!options.mayBeEmpty) assertSuiteNotEmpty(project, suite);
  return suite;
}

export function assertSuiteNotEmpty(project: Project, suite: Suite): void {
  if (suite.cases.length === 0)
    throw new CannotCheckError(t('No skill has phrases to check.'), getMissingPhrasesAdvice(project, suite));
}

/** Returns the next step for obtaining phrases that works with the user's configuration. */
export function getMissingPhrasesAdvice(project: Project, { unconfirmed }: Suite): string {
  if (unconfirmed) return t('Confirm the harvested phrases: bxshef eval confirm');
  return isApiKeyMissing(project, {}) || project.config.eval?.provider === 'offline'
    ? t("Take phrases from your agent's transcripts: bxshef eval harvest DIRECTORY --write")
    : t('Have the model draft phrases: bxshef eval suggest --all --write');
}

export function loadCandidates(project: Project, options: SuiteOptions, set: SkillSet): Candidate[] {
  for (const skill of set.skills) {
    assertValidEncoding(skill.file, '');
    assertNoDuplicateKeys(skill, project.cwd);
  }
  const candidates = buildCandidates(set.skills, false);
  if (candidates.length === 0) {
    const reasons = new Set(listNotOfferedSkills(set).map(({ reason }) => reason));
    throw new CannotCheckError(
      t('No skill in {directory} can be offered: {reasons}.', { directory: set.dir, reasons: [...reasons].join('; ') }),
      t('Run bxshef lint.'),
    );
  }
  assertUniqueNames(candidates, project.cwd);
  const competitorDirectories = resolveCompetitorDirectories(project, options.with);
  // A directory of installed skills often contains a copy of the set under test, which must not compete with itself.
  const takenNames = new Set(set.skills.flatMap(({ name, directoryName }) => [name, directoryName]));
  for (const competitorCandidate of competitorDirectories.flatMap((directory) =>
    buildCandidates(readSkillSet(directory).skills, true),
  )) {
    if (takenNames.has(competitorCandidate.name) || takenNames.has(competitorCandidate.skill.directoryName)) continue;
    takenNames.add(competitorCandidate.name).add(competitorCandidate.skill.directoryName);
    candidates.push(competitorCandidate);
  }
  for (const { name, description, skill } of candidates) assertValidEncoding(skill.file, name + description);
  // Models have a position bias, so sort competitors among the set's skills by name, as a client does.
  return candidates.sort((a, b) => (a.name < b.name ? -1 : 1));
}

export function getNotOfferedReason(skill: Skill): string | undefined {
  if (skill.unreadable) return t('its SKILL.md cannot be read: {reason}', { reason: skill.unreadable.reason });
  if (!skill.modelInvocable) return 'disable-model-invocation';
  return skill.description === undefined ? t('no description could be read') : undefined;
}

function listNotOfferedSkills({ skills }: SkillSet): Suite['notOffered'] {
  return skills.flatMap((skill) => {
    const reason = getNotOfferedReason(skill);
    return reason ? [{ name: skill.name, reason }] : [];
  });
}

function listOmissions({ omissions = [] }: SkillSet, cwd: string): Suite['notOffered'] {
  const reasons: Record<Omission['cause'], string> = {
    'outdated-copy': t('an installed copy that differs from its source, which is offered instead'),
    'passed-over': t('in tests, templates or another repository'),
    'search-limit': t('too many directories to search all of them; give --dir'),
  };
  return omissions.map(({ directory, cause }) => ({
    name: formatRelativePath(cwd, directory),
    reason: reasons[cause],
  }));
}

/**
 * Throws if `file` was decoded incorrectly, since corrupted text would still get a score. `usedText` is the part that a
 * selector receives.
 */
function assertValidEncoding(file: TextFile | undefined, usedText: string): void {
  if (!file || !(/[\0\ufffd]/.test(usedText) || isUndecodable(file))) return;
  if (!isDamagedUtf8(file)) return requireKnownEncoding(file);
  const { line } = new LineIndex(file.text).getPosition(findInvalidByte(file));
  const reason = t('it is UTF-8 with invalid bytes, the first of them on line {line}', { line: String(line) });
  throw new UnreadableFileError(file.path, reason, t('Retype those characters.'));
}

/** Clients differ on which value of a repeated key they take, so a score for either would mislead. */
function assertNoDuplicateKeys({ path: file, frontmatter }: Skill, cwd: string): void {
  const key = frontmatter.problems.find(({ repeatedKey }) => SELECTION_KEYS.has(repeatedKey))?.repeatedKey;
  if (key === undefined) return;
  throw new CannotCheckError(
    t('The frontmatter of {file} has "{key}" twice.', { file: formatRelativePath(cwd, file), key }),
    t('Keep one of the two.'),
  );
}

function buildCandidates(skills: Skill[], competitor: boolean): Candidate[] {
  return skills
    .filter((skill) => !getNotOfferedReason(skill))
    .map((skill) => ({ name: skill.name, description: skill.description!, competitor, skill }));
}

function assertUniqueNames(candidates: Candidate[], cwd: string): void {
  const skillByName = new Map<string, Skill>();
  for (const { name, skill } of candidates) {
    const duplicate = skillByName.get(name);
    if (duplicate) {
      const [first, second] = [formatRelativePath(cwd, duplicate.path), formatRelativePath(cwd, skill.path)];
      throw new CannotCheckError(
        t('{first} and {second} are both named "{name}".', { first, second, name }),
        t('Name each skill after its directory.'),
      );
    }
    skillByName.set(name, skill);
  }
}

function buildCases(set: SkillSet, cwd: string): Case[] {
  const files = set.skills.flatMap((skill) => skill.phraseFiles);
  for (const { file } of files) assertValidEncoding(file, file?.text ?? '');
  const problems = files.flatMap((file) =>
    file.problems.slice(0, MAX_LISTED_PROBLEMS).map(({ offset, message }) => {
      const { line, column } = new LineIndex(file.file?.text ?? '').getPosition(offset);
      return `\n  ${formatRelativePath(cwd, file.path)}:${line}:${column}: ${message}`;
    }),
  );
  if (problems.length > 0) {
    const cause = t('Some phrases cannot be read, and a score without them would mislead:');
    throw new CannotCheckError(cause + problems.slice(0, MAX_LISTED_PROBLEMS).join(''), t('Correct them.'));
  }
  // Clients identify a skill by either its name or its directory name, so a phrase may use either.
  const names = new Map(
    (['directoryName', 'name'] as const).flatMap((key) => set.skills.map((skill) => [skill[key], skill.name])),
  );
  return files.flatMap((file) => {
    const locate = createLocator(file, cwd);
    return file.phrases.map(({ input, expected, rejected, notes, inputOffset }) => {
      const answers = [...new Set(expected.map((name) => names.get(name) ?? name))];
      return { input, expected: answers, rejected, notes, ...locate(inputOffset) };
    });
  });
}

function createLocator(file: PhraseFile, cwd: string): (offset: number) => Pick<Case, 'file' | 'line'> {
  const lines = new LineIndex(file.file?.text ?? '');
  const name = formatRelativePath(cwd, file.path);
  return (offset) => ({ file: name, line: lines.getPosition(offset).line });
}

function filterCases(cases: Case[], only: string, unconfirmed: readonly Pick<Case, 'input' | 'notes'>[]): Case[] {
  const query = only.normalize('NFC').toLowerCase();
  const matchesQuery = ({ input, notes = '' }: Pick<Case, 'input' | 'notes'>): boolean =>
    [input, notes].some((text) => toPhraseKey(text).includes(query));
  const matchingCases = cases.filter(matchesQuery);
  if (matchingCases.length > 0) return matchingCases;
  if (unconfirmed.some(matchesQuery)) {
    throw new CannotCheckError(
      t('The phrases with "{only}" are not confirmed yet.', { only }),
      t('Confirm the harvested phrases: bxshef eval confirm'),
    );
  }
  throw new CannotCheckError(t('No phrase has "{only}" in its input or notes.', { only }), t('Change --only.'));
}

function getName({ name }: Candidate): string {
  return name;
}
