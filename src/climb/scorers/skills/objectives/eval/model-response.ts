import { toRecordOrEmpty, toOptionalString, tryParseJson } from '../../../../../core/records.js';
import { extractJson } from '../../../../../models/json.js';

export interface ParsedProposal {
  idea?: string;
  /** The new description of each skill. */
  descriptions: Map<string, string>;
}

const NAME_KEYS = ['skill', 'name', 'skill_name', 'skillName'];
const DESCRIPTION_KEYS = ['description', 'new_description', 'newDescription', 'text'];
const IDEA_KEYS = ['idea', 'reason', 'why', 'rationale'];

/**
 * Parses a proposal in any format that models return: JSON, bare or fenced, with the skills as keys or as fields at any
 * depth; a `description:` line; or plain text. A description that names no skill belongs to `defaultSkill`.
 */
export function parseProposal(text: string, skills: string[], defaultSkill: string): ParsedProposal {
  const json = extractJson(text);
  const descriptions = new Map(collectDescriptions(json, skills, defaultSkill));
  if (descriptions.size > 0) return { idea: findStringField(json, IDEA_KEYS), descriptions };
  const description = parsePlainDescription(text);
  return { descriptions: new Map(description ? [[defaultSkill, description]] : []) };
}

function findStringField(value: unknown, keys: string[]): string | undefined {
  return keys.map((key) => toOptionalString(toRecordOrEmpty(value)[key])?.trim()).find(Boolean);
}

function collectDescriptions(
  value: unknown,
  skills: string[],
  defaultSkill: string,
): [skill: string, description: string][] {
  if (Array.isArray(value)) return value.flatMap((element) => collectDescriptions(element, skills, defaultSkill));
  const description = findStringField(value, DESCRIPTION_KEYS);
  if (description) return [[findStringField(value, NAME_KEYS) ?? defaultSkill, description]];
  return Object.entries(toRecordOrEmpty(value)).flatMap(([key, nestedValue]) => {
    if (!skills.includes(key)) return collectDescriptions(nestedValue, skills, defaultSkill);
    return typeof nestedValue === 'string' && nestedValue.trim()
      ? [[key, nestedValue]]
      : collectDescriptions(nestedValue, skills, key);
  });
}

function parsePlainDescription(response: string): string | undefined {
  const text = (/```[\w-]*[ \t]*\r?\n([^]*?)```/.exec(response)?.[1] ?? response).trim();
  // Truncated JSON, or JSON with no description, must not be taken for a plain-text description.
  if (/^(?:\{|\[\s*[{"\]])/.test(text)) return undefined;
  const labeledValue =
    /^[*\s]*(?:new\s+)?(?:description|описание)\**:\**\s*(?:[>|]-?\s+)?(.+(?:\r?\n[ \t]+\S.*)*)/im.exec(text)?.[1];
  const value = (labeledValue ?? text.replace(/^.*:[ \t]*(?:\r?\n){2,}/, '')).trim();
  return toOptionalString(tryParseJson(value)) ?? (/^"([^"]*)"$|^'([^']*)'$/.exec(value)?.slice(1).join('') || value);
}
