import { t } from '../core/messages.js';
import { toPrintableLine, type Paint } from '../output/terminal.js';
import { formatRequirementNames, type Diagnosis, type Requirement } from './doctor.js';

export function formatDiagnosis({ tiers, needs, manual }: Diagnosis, paint: Paint): string {
  const verdicts = tiers.map(({ name, ready, missing, meanwhile }) => {
    const state = ready
      ? paint('green', t('ready'))
      : paint(meanwhile ? 'yellow' : 'red', t('needs {needs}', { needs: formatRequirementNames(missing) }));
    return `${name.padEnd(6)} ${meanwhile ? t('{state}; until then {meanwhile}', { state, meanwhile }) : state}`;
  });
  return [
    ...needs.map((requirement) => formatRequirement(requirement, paint)),
    '',
    t('The manual is in {manual}', { manual }),
    '',
    ...verdicts,
  ].join('\n');
}

function formatRequirement(
  { name, neededBy, adds, optional, present, detail, nextStep }: Requirement,
  paint: Paint,
): string {
  const state = present ? 'present' : optional ? 'optional' : 'missing';
  const label = t('{state, select, present {ok} optional {absent} other {missing}}', { state }).padEnd(7);
  const missingLabel = optional ? label : paint(neededBy.length > 0 ? 'red' : 'yellow', label);
  const styledLabel = present ? paint('green', label) : missingLabel;
  const uses = [...neededBy, ...(adds ? [adds] : [])].join(', ');
  const lines = [detail, ...(nextStep ? [nextStep] : [])].map((line) => `\n        ${toPrintableLine(line)}`);
  return `${styledLabel} ${t('{need}, for {uses}', { need: paint('bold', formatRequirementNames([name])), uses })}${lines.join('')}`;
}
