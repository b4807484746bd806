import { expect, test } from 'vitest';
import { runCli } from '../../support/cli.js';
import { ENV, startScratchClimb } from '../scratch-repository.js';

const PROPOSER = `cat "$BXSHEF_CLIMB_BRIEF" >> ../briefs
case $BXSHEF_CLIMB_TASK$BXSHEF_CLIMB_STEP in
  propose1) echo 200 > score;;
  propose2) echo broken > score;;
  propose3) echo 50 > score; touch broken;;
  propose4) echo >> locked;;
esac`;

test("a proposer's briefs are the same in every language", async () => {
  const briefs = [];
  for (const language of ['en', 'ru']) {
    const repo = await startScratchClimb({ guards: ['test ! -e broken'], locks: ['locked'] }, { locked: '' });
    const args = ['climb', 'run', '--proposer', PROPOSER, '--max-steps', '6'];
    const { stderr } = await runCli(args, { cwd: repo.dir, env: { ...ENV, BXSHEF_LANG: language } });
    expect(/хуже/.test(stderr)).toBe(language === 'ru');
    briefs.push(repo.read('../briefs'));
  }
  expect(briefs[0]).toMatch(/worse than 100[^]*bare number[^]*the guard[^]*locked files[^]*nothing[^]*no blocker/);
  expect(briefs[1]).toBe(briefs[0]);
});
