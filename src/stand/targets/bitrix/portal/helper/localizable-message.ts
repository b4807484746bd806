import { translateDynamicText } from '../../../../../core/messages.js';

/**
 * A message from the portal's PHP, as a template and its values. A plain string, such as a PHP error, is not
 * translated.
 */
export type LocalizableMessage = string | { template: string; values: Record<string, LocalizableMessage> };

export function translatePortalMessage(message: LocalizableMessage): string {
  if (typeof message === 'string') return message;
  const values = Object.fromEntries(
    Object.entries(message.values).map(([name, value]) => [name, translatePortalMessage(value)]),
  );
  const text = translateDynamicText(message.template, values);
  // The catalog lacks templates that only join their values, and those of a user's stand-ins.
  return text === message.template
    ? text.replace(/\{(\w+)\}/g, (placeholder, name: string) => values[name] ?? placeholder)
    : text;
}
