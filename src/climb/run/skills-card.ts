import { formatTruncatedList } from '../../core/lists.js';
import { t } from '../../core/messages.js';
import type { Proposer } from '../scorers/proposer.js';
import type { Page } from '../state/page.js';
import type { SkillsPlan } from './plan-skills.js';

/** Builds the card that shows what a climb on skills will do and cost, before any model call. */
export function buildSkillsCard({ setup, draft, init }: SkillsPlan, proposer: Proposer, maxCalls?: number): Page {
  const { training, holdout, screen, rematch, formatCount } = draft.calls;
  const steps = init.maxSteps ?? 0;
  const proposalCalls = proposer.callsPerTurn;
  const [startCalls, rejectedStepCalls, keptStepCalls] = [
    training + holdout,
    proposalCalls + screen,
    proposalCalls + training + rematch,
  ];
  const limits = [
    t('{steps, plural, one {# step} other {# steps}}', { steps }),
    init.maxHours !== undefined && t('{maxHours, plural, one {# hour} other {# hours}}', { maxHours: init.maxHours }),
    maxCalls !== undefined && formatCount(maxCalls),
  ];
  const [minCalls, maxEstimatedCalls] = [rejectedStepCalls, keptStepCalls].map((stepCalls) =>
    Math.min(startCalls + steps * stepCalls + holdout, maxCalls ?? Infinity),
  );
  return {
    title: t('Climb card: {name}', { name: init.name }),
    lead: t('Goal: {goal}', { goal: init.goal }),
    rows: [
      [t('Score'), t('higher is better: not measured yet, bar {target}', { target: init.target! })],
      ...draft.rows,
      [t('Skills'), formatTruncatedList(setup.editable.map(({ name }) => name))],
      [t('Proposer'), proposer.label],
      [t('Limit'), limits.filter(Boolean).join(', ')],
      [
        t('Calls'),
        t(
          'an estimated {least} to {most} for {steps, plural, one {# step} other {# steps}}: {start} to start, about {loser} for a step that loses early and {winner} for one that wins, {holdout} to end',
          {
            least: minCalls!,
            most: formatCount(maxEstimatedCalls!),
            steps,
            start: startCalls,
            loser: rejectedStepCalls,
            winner: keptStepCalls,
            holdout,
          },
        ),
      ],
      [t('Branch'), `climb/${init.name}`],
    ],
    sections: [[t('Mind'), setup.cautions]],
  };
}
