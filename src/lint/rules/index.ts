import type { Rule } from '../rule.js';
import { argumentPlaceholder } from './argument-placeholder.js';
import { bodyLength } from './body-length.js';
import { bundledFile } from './bundled-file.js';
import { callSignature } from './call-signature.js';
import { crossPhrases } from './cross-phrases.js';
import { deprecatedName } from './deprecated-name.js';
import { deprecatedRestName } from './deprecated-rest-name.js';
import { descriptionAltered } from './description-altered.js';
import { descriptionBoundary } from './description-boundary.js';
import { descriptionLength } from './description-length.js';
import { descriptionMultiline } from './description-multiline.js';
import { descriptionTag } from './description-tag.js';
import { descriptionVendor } from './description-vendor.js';
import { encoding } from './encoding.js';
import { evalsConflict } from './evals-conflict.js';
import { evalsCoverage } from './evals-coverage.js';
import { evalsFormat } from './evals-format.js';
import { evalsRequired } from './evals-required.js';
import { evalsUnknownSkill } from './evals-unknown-skill.js';
import { feedbackStep } from './feedback-step.js';
import { fieldValue } from './field-value.js';
import { frontmatterYaml } from './frontmatter-yaml.js';
import { heading } from './heading.js';
import { includeBeforeClass } from './include-before-class.js';
import { inlineShell } from './inline-shell.js';
import { invalidOverride } from './invalid-override.js';
import { links } from './links.js';
import { listingBudget } from './listing-budget.js';
import { nameMatchesDirectory } from './name-folder.js';
import { nameFormat } from './name-format.js';
import { namePrefix } from './name-prefix.js';
import { nameReserved } from './name-reserved.js';
import { namespaceAsClass } from './namespace-as-class.js';
import { phpSyntax } from './php-syntax.js';
import { placeholderText } from './placeholder-text.js';
import { silenceComment } from './silence-comment.js';
import { skillFile } from './skill-file.js';
import { symlinkedFile } from './symlinked-file.js';
import { uncheckedExample } from './unchecked-example.js';
import { unknownBitrixName } from './unknown-bitrix-name.js';
import { unknownClass } from './unknown-class.js';
import { unknownCommand } from './unknown-command.js';
import { unknownConfigKey } from './unknown-config-key.js';
import { unknownExport } from './unknown-export.js';
import { unknownField } from './unknown-field.js';
import { unknownMember } from './unknown-member.js';
import { unknownOption } from './unknown-option.js';
import { unknownRestName } from './unknown-rest-name.js';
import { vagueReference } from './vague-reference.js';

/** The rules about the code that a skill shows or names. */
export const CODE_RULES: Rule[] = [
  unknownClass,
  namespaceAsClass,
  unknownMember,
  callSignature,
  invalidOverride,
  deprecatedName,
  phpSyntax,
  unknownBitrixName,
  unknownExport,
  unknownOption,
  unknownCommand,
  unknownConfigKey,
  unknownRestName,
  deprecatedRestName,
  includeBeforeClass,
  uncheckedExample,
];

export const RULES: Rule[] = [
  skillFile,
  encoding,
  frontmatterYaml,
  descriptionAltered,
  nameFormat,
  nameMatchesDirectory,
  namePrefix,
  nameReserved,
  descriptionLength,
  descriptionMultiline,
  descriptionTag,
  descriptionVendor,
  descriptionBoundary,
  unknownField,
  fieldValue,
  heading,
  bodyLength,
  placeholderText,
  vagueReference,
  links,
  bundledFile,
  feedbackStep,
  evalsRequired,
  evalsFormat,
  evalsCoverage,
  evalsUnknownSkill,
  evalsConflict,
  crossPhrases,
  listingBudget,
  argumentPlaceholder,
  inlineShell,
  symlinkedFile,
  ...CODE_RULES,
  silenceComment,
];
