import { runInEnglish, t } from '../../../../core/messages.js';
import type { FootprintChange } from '../footprint/diff.js';
import {
  markInconclusive,
  isOutage,
  mapReplyMessage,
  combineReplyParts,
  toEnglishReply,
  withGaps,
  type HelperReply,
} from '../portal/helper/reply.js';
import type { PortalSession } from '../portal/session.js';
import { assessAdminPage, findAdminPages } from './admin-pages.js';
import type { FailureClassifier } from './unmet-requirements.js';
import type { VerifyStep } from './inconclusive-steps.js';

/** Whether the portal still works with a module installed, which no installer step shows. */
export interface HealthReport {
  /** Contains `include` only if that step did not succeed. */
  steps: VerifyStep[];
  warnings: string[];
  /** `warnings` in English, for the judge. */
  englishWarnings: string[];
}

export interface HealthOptions {
  /** What the installation changed. */
  footprint: readonly FootprintChange[];
  /** The reply to `pages` without the module. Defaults to that of the baseline. */
  pagesBefore?: HelperReply;
  /** Marks a failure as inconclusive if an unmet requirement explains it. */
  classifyFailure?: (reply: HelperReply) => HelperReply;
}

const PAGE_EVENT_PATTERN = /^On(PageStart|(Before)?Prolog|(After)?Epilog|(Before)?EndBufferContent|BuildGlobalMenu)$/i;

interface HealthReplies {
  inclusion: HelperReply;
  pagesBefore: HelperReply;
  handlers?: HelperReply;
  pages: HelperReply;
  adminPages: HelperReply;
}

export async function checkHealth(session: PortalSession, id: string, options: HealthOptions): Promise<HealthReport> {
  const { footprint, pagesBefore = session.portalState.pages, classifyFailure = (reply) => reply } = options;
  const inclusion = await session.runPhp(`\\Bitrix\\Main\\Loader::requireModule('${id}');`);
  const classifiedInclusion = classifyFailure(inclusion);
  if (isModuleCrash(classifiedInclusion) || classifiedInclusion.data.unbuilt) {
    return { steps: [['include', classifiedInclusion]], warnings: [], englishWarnings: [] };
  }
  const handlers = footprint.some(({ kind }) => kind === 'event') ? await session.checkHandlers(id) : undefined;
  const pages = await session.callBx(['pages']);
  const paths = findAdminPages(footprint);
  const requestAdminPages = (): Promise<HelperReply> => session.callBx(['admin-pages', id], { paths });
  // Files that a page, such as an export, stores on request are the administrator's data, so the uninstall need not
  // remove them.
  const adminPages = await (paths.length > 0 ? session.runIgnoringUploads(requestAdminPages) : requestAdminPages());
  const assessReplies = (convert: (reply: HelperReply) => HelperReply): Omit<HealthReport, 'englishWarnings'> =>
    assessHealth(
      {
        inclusion: convert(inclusion),
        pagesBefore: convert(pagesBefore),
        handlers: handlers && convert(handlers),
        pages: convert(pages),
        adminPages: convert(adminPages),
      },
      classifyFailure,
    );
  const englishWarnings = runInEnglish(() => assessReplies(toEnglishReply).warnings);
  return { ...assessReplies((reply) => reply), englishWarnings };
}

function assessHealth(
  replies: HealthReplies,
  classifyFailure: FailureClassifier,
): Omit<HealthReport, 'englishWarnings'> {
  const { inclusion, pagesBefore, handlers, pages, adminPages } = replies;
  const [steps, warnings]: [VerifyStep[], string[]] = [[], []];
  const inclusionProblem = inclusion.inconclusive ?? (inclusion.outcome === 'ok' ? undefined : inclusion.localized);
  // A module that hangs when it is included, or a portal that failed, must not pass with a warning.
  if (inclusion.outcome === 'timeout' || isOutage(inclusion)) steps.push(['include', inclusion]);
  else if (inclusionProblem && !hasStoppedInProlog(inclusion)) warnings.push(`include: ${inclusionProblem}`);

  const addStep = (phase: 'handlers' | 'pages', reply: HelperReply, parts: (HelperReply | string)[]): void => {
    const classifiedParts = parts.filter((part) => typeof part !== 'string').map(classifyFailure);
    const combinedReply = combineReplyParts(reply, classifiedParts);
    const overriddenReasons = combinedReply.inconclusive
      ? []
      : classifiedParts.flatMap((part) => part.inconclusive ?? []);
    const stepWarnings = [...parts.filter((part) => typeof part === 'string'), ...overriddenReasons];
    steps.push([
      phase,
      reply.outcome === 'refused' ? markInconclusive(reply, reply.localized, reply.nextStep) : combinedReply,
    ]);
    warnings.push(...new Set(stepWarnings.map((warning) => `${phase}: ${warning}`)));
  };
  const handlerReplies = handlers?.parts ?? [];
  if (handlers) addStep('handlers', handlers, handlerReplies.flatMap(assessHandler));
  const emptyPages = pages.parts.flatMap((page) => assessPage(page, pagesBefore, handlerReplies));
  // If an empty page fails, the module's admin pages cannot work either.
  const modulePages = pages.outcome === 'ok' ? adminPages.parts.map(classifyFailure).flatMap(assessAdminPage) : [];
  addStep(
    'pages',
    adminPages.outcome === 'refused' ? adminPages : pages,
    deduplicateFailures([...emptyPages, ...modulePages]),
  );
  return { steps, warnings };
}

/**
 * Returns true if the module's own code crashed. Declining to load without another module or a licence is not a crash,
 * and the life cycle can still be verified.
 */
function isModuleCrash(reply: HelperReply): boolean {
  const { fatal, inconclusive } = reply;
  if (!fatal || inconclusive || hasStoppedInProlog(reply)) return false;
  return !fatal.message.startsWith('Bitrix\\Main\\LoaderException');
}

/** Returns true if an event handler ended the request in the prolog, which the page checks report. */
function hasStoppedInProlog({ data }: HelperReply): boolean {
  return data.stoppedInProlog === true;
}

/** Returns the replies that affect the verdict, and strings for warnings. */
function assessHandler(handler: HelperReply): (HelperReply | string)[] {
  const { outcome, localized: message, inconclusive, data } = handler;
  // The method is inherited from a real kernel's class, or is missing; the stand-in cannot tell which.
  if (handler.onPracticeKernel && typeof data.catchAll === 'string') {
    const [file, line] = String(data.place).split(':');
    return [withGaps(handler, [{ api: `${data.catchAll}::${String(data.method)}`, file, line: Number(line) }])];
  }
  // Once the code is loaded, no gap of the portal affects whether it is callable.
  if (outcome === 'ok' || data.loaded) return [withGaps(handler, [])];
  if (data.declined) return [message];
  if (hasStoppedInProlog(handler)) return isHandlerNamedInError(handler, handler) ? [toPrologFailure(handler)] : [];
  if (inconclusive || outcome !== 'fatal' || typeof data.absentSender !== 'string') return [handler];
  const sender = data.absentSender;
  const reason = t('{message}; its event comes from {sender}, which this portal lacks', { message, sender });
  return [markInconclusive(handler, reason, t('Check the module on a portal that has {sender}.', { sender }))];
}

function toPrologFailure(handler: HelperReply): HelperReply {
  const [name, location] = [String(handler.data.name), String(handler.data.place)];
  return mapReplyMessage(handler, (message) => {
    const reason = message.replace(/^.*?valid callback,? */, '');
    return t('{name} cannot be called ({location}), which stops every request: {reason}', { name, location, reason });
  });
}

function assessPage(
  page: HelperReply,
  pagesBefore: HelperReply,
  handlers: readonly HelperReply[],
): (HelperReply | string)[] {
  const baselinePage = pagesBefore.parts.find(({ data }) => data.page === page.data.page);
  if (baselinePage?.outcome !== 'ok' || baselinePage.data.diverted) {
    const { localized: message } = baselinePage ?? pagesBefore;
    return [t('not checked, since even without the module {message}', { message })];
  }
  if (page.outcome === 'ok') return [page.data.diverted ? page.localized : [], page.inconclusive ?? []].flat();
  if (handlers.some((handler) => handler.outcome !== 'ok' && isHandlerNamedInError(handler, page))) return [];
  const hasLocationOutsideKernel = page.fatal && !/^bitrix\/modules\/main\//.test(page.fatal.file);
  const handlerLocations = handlers
    .filter(({ data }) => PAGE_EVENT_PATTERN.test(String(data.event)))
    .map(({ data }) => data.place);
  if (hasLocationOutsideKernel || handlerLocations.length === 0) return [page];
  const appendHandlerLocations = (message: string): string =>
    t('{failure} (handlers that run there: {locations})', {
      failure: message.replace(/\.$/, ''),
      locations: handlerLocations.join(', '),
    });
  return [mapReplyMessage(page, appendHandlerLocations)];
}

/** Returns true if PHP's fatal error says that this particular handler is not callable. */
function isHandlerNamedInError({ data }: HelperReply, { fatal }: HelperReply): boolean {
  const className = String(data.class).replace(/^\\/, '');
  const text = fatal?.message.toLowerCase() ?? '';
  const fragments = [
    `${className}::${String(data.method)}(`,
    `${className}" not found`,
    `${className} does not have a method "${String(data.method)}"`,
  ];
  return (
    className !== '' &&
    text.includes('valid callback') &&
    fragments.some((fragment) => text.includes(fragment.toLowerCase()))
  );
}

/** Removes repeated failures: one error that breaks both pages is one defect. */
function deduplicateFailures(pages: (HelperReply | string)[]): (HelperReply | string)[] {
  const causes = pages.map((page) => (typeof page === 'string' ? page : JSON.stringify(page.fatal ?? page.message)));
  return pages.filter((_, index) => causes.indexOf(causes[index] ?? '') === index);
}
