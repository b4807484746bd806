import { expect, test } from 'vitest';
import { formatCodeBlock, findMentions, findShortDrifts } from '../../support/symbols.js';

const r = String.raw;
const CODE = {
  'a.php': r`<?php namespace Kit;
    /**
     * Runs as another user.
     * @deprecated 3.4.0 It writes the user
     *   into the session.
     * @see Queue
     */
    #[\Attribute]
    class Sudo {}
    class Queue {
      /** @deprecated */
      const OLD = 1;
      const NEW = 2;
      #[\Deprecated('Use add().')]
      function push() {}
      /** Replaces the @deprecated push(). */
      function add() {}
    }
    /** @deprecated Use Queue. */
    function enqueue() {}`,
};

test('quotes the text of the deprecation tag', async () => {
  expect(await findMentions(r`Use Kit\Sudo and Kit\Queue::push().`, CODE)).toMatchObject([
    {
      kind: 'deprecated',
      proven: false,
      message: expect.stringContaining('"3.4.0 It writes the user into the session."'),
    },
    { status: 'found' },
    { kind: 'deprecated', message: expect.stringContaining('"Use add()."') },
  ]);
});

test('reports deprecated constants and functions, but not the neighbouring members', async () => {
  const code = r`use Kit\Queue; f(Queue::OLD, Queue::NEW); (new Queue)->add(); \Kit\enqueue();`;
  expect(await findShortDrifts(formatCodeBlock(code), CODE)).toEqual(['deprecated? Queue::OLD', 'deprecated? enqueue']);
});

test.each([
  r`Kit\Sudo is deprecated.`,
  r`Класс Kit\Sudo устарел.`,
  r`Use Kit\Queue, not Kit\Sudo.`,
  `## Legacy API\n\n${formatCodeBlock(r`new \Kit\Sudo;`)}`,
  `These are deprecated:\n\n- Kit\\Queue::OLD\n- Kit\\Sudo`,
])('reports no deprecation in %j', async (text) => {
  expect(await findShortDrifts(text, CODE)).toEqual([]);
});
