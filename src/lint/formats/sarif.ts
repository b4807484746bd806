import { t } from '../../core/messages.js';
import type { LintResult } from '../result.js';
import { RULES } from '../rules/index.js';

/** Converts a lint result to SARIF 2.1.0, which code scanning services read. */
export function toLintSarif({ findings }: LintResult, toolVersion: string): object {
  const rules = RULES.map(({ id, summary, severity }) => ({
    id,
    shortDescription: { text: summary() },
    fullDescription: { text: summary() },
    help: { text: `${summary()} ${t('docs/rules.md describes "{id}", and docs/lint.md how to silence it.', { id })}` },
    defaultConfiguration: { level: severity },
  }));
  const results = findings.map(({ rule, severity, message, file, line, column }) => ({
    ruleId: rule,
    ruleIndex: RULES.findIndex(({ id }) => id === rule),
    level: severity,
    // In SARIF, brackets would make a link out of quoted text.
    message: { text: message.replace(/\[(?=[^\]]*\]\()|\](?=\()/g, '\\$&') },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: file.split('/').map(encodeURIComponent).join('/') },
          region: { startLine: line, startColumn: column },
        },
      },
    ],
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      { tool: { driver: { name: 'bxshef', version: toolVersion, rules } }, columnKind: 'utf16CodeUnits', results },
    ],
  };
}
