import type { ScrubRule, MatchContext } from './rule.js';

/**
 * Top-level domains that always mark a dotted name as a domain. Those that are also file extensions (`md`, `py`, `sh`)
 * are omitted.
 */
const UNAMBIGUOUS_TLDS = new Set(
  `com net org edu gov biz io xyz ru su рф рус бел укр қаз by kz ua uz kg tj az ge ee lv lt eu uk de fr es nl fi se ch
  cz sk hu ro bg gr pt tr il ae cn jp kr vn au nz ca br mx ar moscow`.split(/\s+/),
);

/** Top-level domains that also end module ids and REST methods: `acme.shop`, `app.info`. */
const AMBIGUOUS_TLDS = new Set(
  `info pro shop store online site tech app dev cloud team club space website agency studio digital market group
  company work ai co me tv us it pl am in at be local lan loc test internal corp intranet home`.split(/\s+/),
);

const HOST_CONTEXT =
  /(?:сайт|домен|портал|хост|сервер|адрес|site|domain|portal|host|server)\p{L}{0,3}[:=]? ?["'«`]?$/iu;
const MODULE_CONTEXT = /(?:modules\/|(?:модул\p{L}{1,3}|module)[ (]["'«`]?)$/iu;
const CODE_CONTEXT = /(?:bitrix:|(?:метод|компонент|method|component)\p{L}{0,2} ["'«`]?)$/iu;

/** Dotted identifiers in code: `this.app.store`, `BX.Crm.App`, `sale.location.info`, `phpunit.xml.local`. */
const CODE_NAME_PATTERN =
  /^(?:this|window|BX|im|sale|catalog|tasks|iblock|bizproc|socialnetwork|crm\.(?:deal|lead|contact|item))\.|_|\.(?:php|xml|json|ya?ml|env)\.\w+$/;

export const DOMAIN_RULE: ScrubRule = {
  name: 'a domain',
  pattern: /(?<![\p{L}\d_-])[\p{L}\d][\p{L}\d_-]*(?:\.[\p{L}\d][\p{L}\d_-]*)+(?::\d{2,5})?/dgu,
  accepts: isDomain,
};

/** The path and query after a host: `/company/personal/?id=5`. */
export const PATH_AFTER_HOST = /\/[^\s<>"'`«»]*/y;

function isDomain(value: string, { before, after }: MatchContext): boolean {
  const [host = '', port] = value.toLowerCase().split(':');
  const labels = host.split('.');
  const topLevelDomain = labels.at(-1) ?? '';
  if (after.startsWith('(') || before.endsWith('$')) return false;
  if (labels.length === 2 && MODULE_CONTEXT.test(before)) return false;
  if (UNAMBIGUOUS_TLDS.has(topLevelDomain) || topLevelDomain.startsWith('xn--')) return true;
  if (labels.length > 2 && (labels[0] === 'www' || labels.at(-2) === 'bitrix24')) return true;
  if (!AMBIGUOUS_TLDS.has(topLevelDomain) || /[/.]$/.test(before)) return false;
  if (CODE_NAME_PATTERN.test(value) || CODE_CONTEXT.test(before)) return HOST_CONTEXT.test(before);
  // A module id has one dot and no hyphen.
  return labels.length > 2 || host.includes('-') || port !== undefined || HOST_CONTEXT.test(before);
}
