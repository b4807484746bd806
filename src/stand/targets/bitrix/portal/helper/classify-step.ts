import { t } from '../../../../../core/messages.js';
import { markInconclusive, isDeliberateFailure, combineReplyParts, withGaps, type HelperReply } from './reply.js';

/** Why a library may be only partly installed, in which case it may be the cause of a module's failure. */
export interface IncompleteLibrary {
  reason: string;
  nextStep?: string;
}

/**
 * Returns the `reply` to an install, upgrade, uninstall or agent run, marked inconclusive if the module may not be the
 * cause of its outcome.
 */
export function classifyStepReply(reply: HelperReply, incompleteLibrary?: IncompleteLibrary): HelperReply {
  // A `refused` outcome may have ended the command before its last part.
  const hasAllParts = reply.parts.length > 0 && reply.outcome !== 'refused';
  const step = hasAllParts ? combineReplyParts(reply, reply.parts.map(dropIncidentalGaps)) : dropIncidentalGaps(reply);
  const { outcome, localized: message, data } = step;
  if (outcome === 'ok' || step.inconclusive) return step;
  if (outcome === 'refused') return markInconclusive(step, message, t('Check the portal and its database.'));
  if (incompleteLibrary)
    return markInconclusive(step, `${message}; ${incompleteLibrary.reason}`, incompleteLibrary.nextStep);
  // The prolog runs before the stand authenticates, so a module that rejects guests rejects this request too.
  if (data.stoppedInProlog && !step.fatal) {
    const reason = t('a handler ended the request before the stand could act as an administrator. {message}', {
      message,
    });
    return markInconclusive(step, reason, t('Try this step by hand, in the admin section of a portal.'));
  }
  const blankFields = (data.blanks ?? []) as string[];
  if (blankFields.length === 0 || !isDeliberateFailure(step)) return step;
  const reason = t('the wizard asks for {blanks}, which the stand left empty. {message}', {
    blanks: blankFields.join(', '),
    message,
  });
  return markInconclusive(
    step,
    reason,
    t('Install the module by hand on a portal, and check it there with --installed.'),
  );
}

/** Removes the incidental gaps from a successful `reply`, which they do not affect. */
function dropIncidentalGaps(reply: HelperReply): HelperReply {
  return reply.outcome === 'ok'
    ? withGaps(
        reply,
        reply.gaps.filter(({ incidental }) => !incidental),
      )
    : reply;
}
