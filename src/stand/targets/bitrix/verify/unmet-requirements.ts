import path from 'node:path';
import { t } from '../../../../core/messages.js';
import type { ModuleRequirements } from '../modules/requirements.js';
import { markInconclusive, isDeliberateFailure, type HelperReply } from '../portal/helper/reply.js';
import type { PortalSession } from '../portal/session.js';

export type FailureClassifier = (reply: HelperReply) => HelperReply;

const MISSING_PACKAGE_PATTERN = /Failed opening required '[^']*vendor\//;
const MISSING_CLASS_PATTERN = /(?:Class|Interface|Trait) "\\?([\w\\]+)" not found/;

/**
 * Returns a function that marks a failure as inconclusive if it is explained by a requirement of the module that the
 * portal does not meet. Such a failure is not a defect of the module.
 */
export function createRequirementClassifier(
  session: PortalSession,
  module: { id: string; dir: string; needs: ModuleRequirements },
): FailureClassifier {
  const { id, dir: directory, needs: requirements } = module;
  const normalizeId = (name: string): string => name.replaceAll('_', '.');
  const isAbsent = (name: string): boolean => normalizeId(name) !== normalizeId(id) && !session.hasModule(name);
  const ownNamespaces = ['bitrix', id.split(/[._]/)[0], ...requirements.namespaces];
  const { version, extensions } = session.portalState.php;

  /** Returns the module's requirements that the portal does not meet and that could cause this failure. */
  const listUnmetRequirements = (
    { message, absentModules }: HelperReply,
    isDeliberate: boolean,
    missingClass: string = '',
  ): string[] => {
    const modules = [...new Set([...absentModules, ...requirements.modules])].filter(
      (name) => isAbsent(name) && (isDeliberate || missingClass.startsWith(`${name.replaceAll('.', '\\')}\\`)),
    );
    const isPhpTooOld =
      requirements.php !== undefined && requirements.php > version && (isDeliberate || message.includes('ParseError'));
    return [
      ...new Set(
        requirements.extensions
          .filter((extension) => isDeliberate && !extensions.includes(extension))
          .map((name) => t('the extension {name}', { name })),
      ),
      ...(isPhpTooOld ? [`PHP ${requirements.php}`] : []),
      ...modules.map((name) => t('the module {name}', { name })),
    ];
  };

  return (reply) => {
    const { message, outcome, records, inconclusive } = reply;
    const missingClass = MISSING_CLASS_PATTERN.exec(message)?.[1]?.toLowerCase();
    const isDeliberate = isDeliberateFailure(reply) && !reply.data.loaded;
    const hasWarnings = outcome === 'ok' && records.some(({ type }) => type === 'warning');
    const mayLackPackages = !inconclusive && (isDeliberate || hasWarnings || !!missingClass);
    if (MISSING_PACKAGE_PATTERN.test(message) || (requirements.composerDirectory !== undefined && mayLackPackages)) {
      const composerDirectory = path.join(directory, requirements.composerDirectory ?? '');
      const unbuiltReply = { ...reply, data: { ...reply.data, unbuilt: true } };
      const modules = reply.absentModules.filter(isAbsent).join(', ');
      const reason = modules
        ? t(
            'needs its Composer packages: run "composer install --no-dev" in {directory}; it also asks for {modules}, which the portal lacks',
            { directory: composerDirectory, modules },
          )
        : t('needs its Composer packages: run "composer install --no-dev" in {directory}', {
            directory: composerDirectory,
          });
      return markInconclusive(
        unbuiltReply,
        reason,
        t('Run "composer install --no-dev" in {directory}.', { directory: composerDirectory }),
      );
    }
    if (outcome === 'ok' || inconclusive) return reply;

    const unmet = listUnmetRequirements(reply, isDeliberate, missingClass);
    if (unmet.length > 0) return markUnmetRequirements(reply, unmet);
    const [vendor = '', ...nameParts] = missingClass?.split('\\') ?? [];
    const isExternalClass = outcome === 'fatal' && nameParts.length > 0 && !ownNamespaces.includes(vendor);
    return isExternalClass
      ? markInconclusive(
          reply,
          t("{failure}; that class is not the module's own", { failure: getFailureMessage(reply) }),
          getRequirementAdvice(),
        )
      : reply;
  };
}

/**
 * Marks a deliberate install failure as inconclusive if one of the required `functions` is missing. Queries the portal,
 * since only the portal knows which functions its kernel and extensions declare.
 */
export async function classifyMissingFunctions(
  session: PortalSession,
  installReply: HelperReply,
  { functions }: ModuleRequirements,
): Promise<HelperReply> {
  if (installReply.inconclusive || !isDeliberateFailure(installReply) || functions.length === 0) return installReply;
  const code = `foreach (${JSON.stringify(functions)} as $name) echo function_exists($name) ? '' : "[$name]";`;
  const { output } = await session.runPhp(code);
  const missingFunctions = functions
    .filter((name) => output.includes(`[${name}]`))
    .map((name) => t('the function {name}', { name }));
  return missingFunctions.length > 0 ? markUnmetRequirements(installReply, missingFunctions) : installReply;
}

/** Marks `reply` as inconclusive, with the `unmet` requirements as the reason. */
function markUnmetRequirements(reply: HelperReply, unmet: readonly string[]): HelperReply {
  const reason = t('{failure}; it asks for {unmet}, which the portal lacks', {
    failure: getFailureMessage(reply),
    unmet: unmet.join(', '),
  });
  return markInconclusive(reply, reason, getRequirementAdvice());
}

const getFailureMessage = ({ localized }: HelperReply): string => localized.replace(/\.$/, '');
const getRequirementAdvice = (): string =>
  t("Use a portal that has what is missing (--portal). A partner's module can be given with --code.");
