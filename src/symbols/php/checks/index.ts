import { bitrixNamesCheck } from './bitrix-names.js';
import { constructorCallCheck, methodCallCheck } from './call.js';
import { callbackCheck } from './callback.js';
import type { NodeCheck } from './check.js';
import { functionCallCheck } from './function-call.js';
import { memberAccessCheck } from './member.js';
import { overridesCheck } from './overrides.js';
import { restatedClassCheck } from './restated-class.js';

export const CHECKS: NodeCheck[] = [
  methodCallCheck,
  constructorCallCheck,
  functionCallCheck,
  memberAccessCheck,
  callbackCheck,
  overridesCheck,
  restatedClassCheck,
  bitrixNamesCheck,
];
