import { expect, test } from 'vitest';
import { formatCodeBlock, findShortDrifts } from '../../../support/symbols.js';

const r = String.raw;
/** Returns the drifts in `text`, after replacing its double quotes with backticks. */
const findProseDrifts = (text: string) => findShortDrifts(text.replace(/"/g, '`'), CODE);
const CODE = {
  'a.php': r`<?php namespace Kit;
use Psr\Log\LoggerInterface;
    class Queue { const FIRST_IN = 1, LAST_IN = 2; function push() {} function clear() {} function switchUser() {} }
    class Worker { function restart() {} }
    trait AsUser { function userId() {} }
    class FileStore {}`,
  'b.php': r`<?php namespace Kit\Events; class JobStarted {} class JobFailed {} class Paused {} class JobWasQueued {}`,
  'helpers.php': `<?php if (!function_exists('kit_use_queue')) { function kit_use_queue($name) {} }`,
  'legacy.php': '<?php class Kit_Cron {} class Kit_Log {}',
};

test.each([
  [r`"Kit\Queue" has two methods:${'\n\n'}- "push()", first;${'\n'}- "drain()", last.`, 'unknown-member? Queue::drain'],
  [r`Take "Kit\Queue".${'\n\n'}Call "push()", "clear()" and "drain()".`, 'unknown-member? Queue::drain'],
  [
    '## Queue\n\n| Call | Does |\n|---|---|\n| "push($a)" | x |\n| "drain(int $a): void" | y |',
    'unknown-member? Queue::drain',
  ],
  [r`Call the "drain()" method of "Kit\Queue".`, 'unknown-member? Queue::drain'],
  [r`Take "Kit\Queue".${'\n\n'}Then call "swichUser()".`, 'unknown-member? Queue::swichUser'],
  [r`"Kit\Queue" takes "FIRST_IN", "LAST_IN" or "ANY_IN".`, 'unknown-member? Queue::ANY_IN'],
  [r`The events are in "Kit\Events":${'\n\n'}- "Paused"${'\n'}- "Crashed"`, 'unknown-class? Crashed'],
  ['It fires "JobStarted", "JobFailed" and "Resumed".', 'unknown-class? Resumed'],
  ['- **"FileStore"** on disk\n- **"RedisStore"** in memory', 'unknown-class? RedisStore'],
  [formatCodeBlock('f(new JobWasQueued, new JobWasLost);'), 'unknown-class? JobWasLost'],
  [r`The trait "Kit\AsUser" has:${'\n\n'}- "userId()"${'\n'}- "drain()"`, 'unknown-member? AsUser::drain'],
  ['| Call | Gives |\n|---|---|\n| "restart(Delay $after)" | "Queue" |\n\nSee "Worker".', 'unknown-class? Delay'],
  ['| Call | Gives |\n|---|---|\n| "restart(Closure $then)" | "Ticket[]" |\n\nSee "Worker".', 'unknown-class? Ticket'],
  ['## FileStore methods\n\n### Cleaning\n\n- "drain()"', 'unknown-member? FileStore::drain'],
  ['Listen for "JobStartd".', 'unknown-class? JobStartd'],
  [formatCodeBlock('#[JobFailde]\nfunction f() {}'), 'unknown-class? JobFailde'],
  [formatCodeBlock("kit_set_queue('mail');"), 'unknown-class? kit_set_queue'],
  ['Call "kit_set_queue()".', 'unknown-class? kit_set_queue'],
  [formatCodeBlock('new Kit_Timer();'), 'unknown-class? Kit_Timer'],
])('%j', async (text, drift) => {
  expect(await findProseDrifts(text)).toEqual([drift]);
});

test.each([
  r`Use "Kit\Queue" in "boot()".`,
  r`Give "Kit\Queue" to your "handle()" method.`,
  r`"Kit\Queue": "push()", "clear()", "restart()" and "count()".`,
  r`"Kit\Queue" has "push()" and "clear()". There is no "drain()" method on "Queue".`,
  `"Kit\\Queue": "push()", "clear()", "mine()".\n${formatCodeBlock('class A { function mine() {} }')}`,
  'It takes "Queue", "Worker", "LoggerInterface", "FileStore", "Paused", "Exception", "JobFailed" or "MyStore".',
  `- "JobStarted"\n- "JobFailed"\n- "JobSent"\n${formatCodeBlock('class JobSent {}')}`,
  `${formatCodeBlock(r`use Other\{A, B, C};`)}It fires "JobStarted", "JobFailed" and "Resumed".`,
  'Works with "Laravel", "Symfony" and "Queue".',
  formatCodeBlock("kit_use_queue('a'); array_map($f, $a); config('a'); new OrderPlaced(); new Other_Timer();"),
])('reports no drift in %j', async (text) => {
  expect(await findProseDrifts(text)).toEqual([]);
});

test.each([
  ['RetryDelayPolicy::fixed();', ['unknown-member? RetryDelayPolicy::fixed']],
  ['RetryPolicy::fixed();', []],
  ['HttpClientFactory::fixed();', []],
  ['$retryDelayPolicy->fixed();', []],
])('warns about an unimported class only if its name is long and unique: %s', async (snippet, drifts) => {
  const code = {
    'a.php': '<?php namespace Kit; class RetryDelayPolicy {} class RetryPolicy {} class HttpClientFactory {}',
    'b.php': '<?php namespace Kit\\Bridge;\nuse Other\\HttpClientFactory;\nclass Adapter {}',
  };
  expect(await findShortDrifts(formatCodeBlock(snippet), code)).toEqual(drifts);
});
