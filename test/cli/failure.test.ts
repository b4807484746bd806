import { expect, test } from 'vitest';
import { describeFailure } from '../../src/cli/failure.js';
import { CannotCheckError } from '../../src/core/errors.js';

test('an error during disposal does not hide the original error', () => {
  const original = new CannotCheckError('The model is down.', 'Try later.');
  const disposalError = Object.assign(new Error('EBUSY: resource busy'), { code: 'EBUSY' });

  expect(describeFailure(new SuppressedError(disposalError, original), false).split('\n')).toEqual([
    'bxshef: The model is down.',
    'Try later.',
    'bxshef: EBUSY: resource busy',
    'A system call failed. Fix the cause and retry.',
  ]);
});
