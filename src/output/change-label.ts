import { t } from '../core/messages.js';

/** Returns the localized label of a kind of `change`. */
export function formatChangeLabel(change: 'added' | 'changed' | 'deleted'): string {
  return { added: t('added'), changed: t('changed'), deleted: t('deleted') }[change];
}
