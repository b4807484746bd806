import { t } from '../../core/messages.js';
import { getSkillDocuments } from '../../skills/documents.js';
import type { Document } from '../../skills/types.js';
import { findUnloadedModules, type ModuleUse } from '../../symbols/php/syntax/module-uses.js';
import { toPhpSource, getBlockCode, isPhpBlock } from '../../symbols/snippets.js';
import type { SourceLocation, ReadableSkill, Rule } from '../rule.js';

const DECLARES_CLASS = /\b(?:class|interface|trait|enum) /i;
const ABOUT_BITRIX = /\bbitrix\b|includeModule|local\/modules|битрикс|модул/i;
/** A fast prefilter: a skill that does not match is not about a Bitrix module. */
const MODULE_PREFILTER = /itrix|odule|трикс|одул/;
/** Root namespaces that Composer autoloads, even in a Bitrix project. */
const COMPOSER_ROOT =
  /^(?:App|Bitrix24|Doctrine|GuzzleHttp|Illuminate|Laminas|League|Monolog|PHPUnit|Psr|Symfony|Twig)\\/;

export const includeBeforeClass: Rule = {
  id: 'include-before-class',
  severity: 'warning',
  summary: () =>
    t("A PHP example includes another module before it declares a class that depends on that module's classes."),
  standard: [6],
  spec: false,
  async check({ skills }) {
    const uses = skills
      .filter((skill) => getSkillDocuments(skill).some(({ file }) => MODULE_PREFILTER.test(file.text)))
      .flatMap((skill) => {
        const isAboutBitrix = ABOUT_BITRIX.test(skill.file.text);
        return [...findUnloadedModuleUses(skill)].filter(({ use, document }) =>
          belongsToModule(use, document, isAboutBitrix),
        );
      });
    if (uses.length === 0) return [];
    const { isMarkedAsWrong } = await import('../../symbols/disclaimers.js');
    return uses
      .filter(({ document, location }) => !isMarkedAsWrong(document, location.offset))
      .map(({ location, use: { className, ancestor, module } }) => ({
        ...location,
        message: t(
          "{className} depends on {ancestor}, which PHP cannot load until its module is included. Call Loader::includeModule(''{module}'') before the class.",
          { className, ancestor, module },
        ),
      }));
  },
};

/** Whether the class's `ancestor` probably belongs to the Bitrix module `module`. */
function belongsToModule(
  { module, ancestor, included }: ModuleUse,
  document: Document,
  isAboutBitrix: boolean,
): boolean {
  if (!module.includes('.') || document.file.text.includes(module)) return true;
  // If the document never names the module id, a partner module that is already included may be the one that declares
  // `ancestor`.
  const mayBeIncluded = included.some((id) => id.includes('.'));
  return !mayBeIncluded && !COMPOSER_ROOT.test(ancestor) && isAboutBitrix;
}

function* findUnloadedModuleUses(
  skill: ReadableSkill,
): Generator<{ use: ModuleUse; document: Document; location: SourceLocation }> {
  for (const document of getSkillDocuments(skill)) {
    if (!document.file.text.includes('\\')) continue;
    for (const block of document.blocks) {
      if (block.kind !== 'code') continue;
      const blockText = document.file.text.slice(block.content.start, block.content.end);
      if (!blockText.includes('\\') || !DECLARES_CLASS.test(blockText) || !isPhpBlock(document, block)) continue;
      const { source, startsIn } = toPhpSource(getBlockCode(document, block));
      for (const use of findUnloadedModules(source, startsIn)) {
        const location = { skill: skill.directoryName, file: document.file, offset: block.content.start + use.offset };
        yield { use, document, location };
      }
    }
  }
}
