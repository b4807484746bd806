import { t } from '../core/messages.js';
import { CannotCheckError } from '../core/errors.js';
import { CONFIG_FILE, resolveCodeDirectories, resolvePathSetting, type Project } from '../core/project.js';
import { formatDidYouMean } from '../core/spelling.js';
import type { SymbolCheckOptions } from '../symbols/check-documents.js';
import type { Preset, Rule } from './rule.js';
import { RULES } from './rules/index.js';

/** The options from the command-line flags. The config supplies those that are absent. */
export interface LintOptions {
  dir?: string;
  code?: string[];
  /** Each is a comma-separated list of masks. */
  ignore?: string[];
  preset?: Preset;
  maxWarnings?: number;
  baseline?: string;
  updateBaseline?: boolean;
  fix?: boolean;
}

export interface LintSettings {
  /** The enabled rules, each with its effective severity. */
  rules: Rule[];
  preset: Preset;
  prefix: string | undefined;
  listingBudget: number | undefined;
  code: SymbolCheckOptions;
  maxWarnings: number | undefined;
  baseline: string | undefined;
}

export function resolveLintSettings(project: Project, options: LintOptions): LintSettings {
  const config = project.config.lint ?? {};
  const preset = options.preset ?? config.preset ?? 'standard';
  const codeDirectories = resolveCodeDirectories(project, options.code);
  const ignore = (options.ignore ?? config.ignore)?.flatMap((masks) => masks.split(',')).map((mask) => mask.trim());
  const baseline = resolvePathSetting(project, options.baseline, config.baseline);
  if (options.updateBaseline && !baseline) {
    throw new CannotCheckError(t('--update-baseline has no file to write.'), t('Add --baseline FILE.'));
  }
  return {
    rules: selectEnabledRules(preset, config.rules ?? {}).filter(
      (rule) => codeDirectories.length > 0 || !rule.needsCode,
    ),
    preset,
    prefix: project.config.prefix?.replace(/-$/, ''),
    listingBudget: config.listingBudget,
    code: { codeDirs: codeDirectories, ignore: ignore?.filter(Boolean) },
    maxWarnings: options.maxWarnings ?? config.maxWarnings,
    baseline,
  };
}

function selectEnabledRules(preset: Preset, configuredSeverities: Record<string, Rule['severity'] | 'off'>): Rule[] {
  const ids = RULES.map((rule) => rule.id);
  const unknownId = Object.keys(configuredSeverities).find((id) => !ids.includes(id));
  if (unknownId !== undefined) {
    throw new CannotCheckError(
      t('{configFile} sets "lint.rules.{unknown}", and there is no such rule.{hint}', {
        configFile: CONFIG_FILE,
        unknown: unknownId,
        hint: formatDidYouMean(unknownId, ids),
      }),
      t('The rules are listed in docs/rules.md.'),
    );
  }
  return RULES.flatMap((rule) => {
    const severity = configuredSeverities[rule.id] ?? (preset === 'standard' || rule.spec ? rule.severity : 'off');
    return severity === 'off' ? [] : [{ ...rule, severity }];
  });
}
