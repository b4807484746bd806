import { t } from '../../core/messages.js';
import { detectSecretKind } from '../scrub/scrub.js';
import type { Ticket } from '../ticket.js';
import type { ReceiverEndpoint } from './endpoint.js';
import { postTicket, type TicketDelivery } from './http.js';

/** Sends `ticket`, unless it appears to contain a secret, which must not leave the machine. */
export async function sendTicket(endpoint: ReceiverEndpoint, ticket: Ticket): Promise<TicketDelivery> {
  const { skill, helped = [], agent = '', version = '', main = '' } = ticket.context;
  const fields = { [t('the task or an issue')]: ticket.body, helped, skill, agent, version, main };
  for (const [field, texts] of Object.entries(fields)) {
    const secret = [texts].flat().map(detectSecretKind).find(Boolean);
    if (secret)
      return {
        refused: t('{field} seems to hold {secret}; take it out', { field, secret: describeSecretKind(secret) }),
      };
  }
  return postTicket(endpoint, ticket);
}

function describeSecretKind(rule: string): string {
  const labels: Record<string, string> = {
    'a private key': t('a private key'),
    'a Bitrix24 webhook': t('a Bitrix24 webhook'),
    'a password in a URL': t('a password in a URL'),
    'a password': t('a password'),
    'a token': t('a token'),
    'a key': t('a key'),
    'a cookie': t('a cookie'),
  };
  return labels[rule] ?? rule;
}
