import type { TargetName } from '../results/types.js';
import { bitrixTarget } from './bitrix/target.js';
import { projectTarget } from './project/target.js';
import type { Target } from '../target.js';

export const TARGETS: Record<TargetName, Target> = { bitrix: bitrixTarget, project: projectTarget };

/** Also the target of a stored run that names none. */
export const DEFAULT_TARGET: TargetName = 'bitrix';
export const EVALS_TARGET: TargetName = 'project';
