import { t } from '../../core/messages.js';
import { toPrintableLine } from '../../output/terminal.js';
import { MAX_SEARCHED_DIRECTORIES } from '../../skills/search.js';
import { hasTooManyWarnings, type LintResult } from '../result.js';

const MAX_LISTED_FILES = 3;

export function formatLintSummary(result: LintResult): string {
  const { skills, folders: directories, errors, warnings, maxWarnings, baseline } = result;
  const limitNote = hasTooManyWarnings(result) ? ` ${t('(over --max-warnings {limit})', { limit: maxWarnings! })}` : '';
  const baselineNote = baseline?.hidden ? `, ${t('{count} more in the baseline', { count: baseline.hidden })}` : '';
  const scope =
    directories.length > 1
      ? t(
          '{skills, plural, one {# skill} other {# skills}} in {directories, plural, one {# directory} other {# directories}}',
          {
            skills,
            directories: directories.length,
          },
        )
      : t('{skills, plural, one {# skill} other {# skills}} in {directory}', {
          skills,
          directory: toPrintableLine(directories[0]!.dir),
        });
  const counts = t(
    '{errors, plural, one {# error} other {# errors}}, {warnings, plural, one {# warning} other {# warnings}}',
    { errors, warnings },
  );
  return `${scope}: ${counts}${limitNote}${baselineNote}. ${formatSymbolSummary(result)}`;
}

function formatSymbolSummary({ hasCode, symbols }: LintResult): string {
  if (!symbols) return t('Names in code: not checked (no --code).');
  const counts = t('{checked} checked, {skipped} skipped', {
    checked: symbols.checked,
    skipped: symbols.skipped.length,
  });
  if (!hasCode) return t('Names in code: not checked (no --code). REST names: {counts}.', { counts });
  return symbols.checked > 0
    ? t('Names in code: {counts}.', { counts })
    : t('Names in code: {counts}. Nothing was checked against the code.', { counts });
}

/** Returns the notices for stderr: which files the run changed, and what it suggests doing next. */
export function formatLintNotices({
  fixed,
  baseline,
  hasCode,
  symbols,
  passedOver,
  searchedAll,
}: LintResult): string[] {
  const notices = fixed.map((file) => t('Fixed {file}', { file }));
  if (baseline?.updated)
    notices.push(
      t('Wrote {count, plural, one {# finding} other {# findings}} to {file}.', {
        count: baseline.hidden,
        file: baseline.file,
      }),
    );
  if (baseline?.stale) {
    notices.push(
      t(
        '{file} lists {count, plural, one {# finding} other {# findings}} no longer found; --update-baseline prunes it.',
        { file: baseline.file, count: baseline.stale },
      ),
    );
  }
  if (passedOver.length > 0) {
    const files =
      passedOver.slice(0, MAX_LISTED_FILES).join(', ') + (passedOver.length > MAX_LISTED_FILES ? ', …' : '');
    notices.push(
      t(
        'Not checked: {count, plural, one {# skill} other {# skills}} in tests, templates or other repositories ({files}). To check one, name its directory with --dir.',
        { count: passedOver.length, files: toPrintableLine(files) },
      ),
    );
  }
  if (!searchedAll) {
    notices.push(
      t('The search for skills stopped after {limit} directories. Name the skills directory with --dir.', {
        limit: MAX_SEARCHED_DIRECTORIES,
      }),
    );
  }
  if (hasCode && symbols?.checked === 0) {
    notices.push(t('The skills name nothing that belongs to the code under --code. --verbose lists what was skipped.'));
  }
  return notices;
}
