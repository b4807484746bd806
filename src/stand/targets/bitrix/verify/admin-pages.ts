import { t } from '../../../../core/messages.js';
import type { FootprintChange } from '../footprint/diff.js';
import { isOutage, type HelperReply } from '../portal/helper/reply.js';

const ADMIN_PAGE_PATTERN = /^(?:bitrix|local)\/admin\/[^/]+\.php$/;
/** Exceptions that may only mean that the request lacked a parameter or a setting. PHP prefixes the class name. */
const THROWN_ERROR_PATTERN = /^[\w\\]*(?:Exception|Error): /;
/** Errors that no request parameter would prevent. */
const CODE_ERROR_PATTERN =
  /^(?:Parse|Compile)Error: |Failed opening required|Failed to open stream|" not found|undefined (?:function|method|constant)|cannot be called statically|Table '[^']+' doesn't exist/i;

export function findAdminPages(footprint: readonly FootprintChange[]): string[] {
  return footprint
    .filter(({ kind, name, change }) => kind === 'file' && change === 'added' && ADMIN_PAGE_PATTERN.test(name))
    .map(({ name }) => name);
}

/** Returns the reply if it affects the verdict, a string for a warning, and nothing for a page that works. */
export function assessAdminPage(reply: HelperReply): (HelperReply | string)[] {
  const { outcome, inconclusive, fatal, localized: message, data } = reply;
  if (outcome === 'ok') return [];
  if (outcome === 'timeout' || isOutage(reply)) return [reply];
  if (inconclusive) return [t('{page} was not checked: {reason}', { page: String(data.page), reason: inconclusive })];
  // An error in the prolog is a handler's, and the empty pages report it.
  if (data.stoppedInProlog) return [];
  // A class or method name that the page computes may come from a parameter.
  const isCodeError = (text: string): boolean =>
    CODE_ERROR_PATTERN.test(text) && !(data.hasComputedName && text.startsWith('Error: '));
  const mayNeedParameters = !fatal || (THROWN_ERROR_PATTERN.test(fatal.message) && !isCodeError(fatal.message));
  return [mayNeedParameters ? t('{message} (requested with no parameters)', { message }) : reply];
}
