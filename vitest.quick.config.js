import { defineConfig } from 'vitest/config';
import all from './vitest.config.js';

/** The parts that start no portal and no long climb, with the cheapest file of each other tier. */
const QUICK = [
  '{cli,core,lint,output,scripts,skills}/**/*',
  'models/!(anthropic|openai)',
  'symbols/**/!(uses|exports)',
  'feedback/{receiver/{body,routes},scrub/scrub}',
  'eval/{statistics,result}',
  'climb/engine/check',
  'stand/targets/bitrix/{footprint/footprint,modules/modules}',
  'stand/tasks/tasks',
  'release/{config,eval,surface}',
];

export default defineConfig({ test: { ...all.test, include: QUICK.map((part) => `test/${part}.test.ts`) } });
