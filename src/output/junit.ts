import { escapeControlCharacters } from './terminal.js';

export interface JunitCase {
  name: string;
  /** JUnit's `classname`, by which viewers group cases. */
  group: string;
  /** A `failure` is a wrong result; an `error` is no result. */
  outcome: 'passed' | 'failure' | 'error' | 'skipped';
  message?: string;
  detail?: string;
  file?: string;
  line?: number;
  seconds?: number;
}

export interface JunitSuite {
  name: string;
  properties?: Record<string, string>;
  cases: readonly JunitCase[];
}

type XmlAttributes = Record<string, string | number | undefined>;

/** Returns a JUnit XML document. Every field is escaped, so it may contain untrusted text. */
export function formatJunitXml(suites: readonly JunitSuite[]): string {
  // The schema of Jenkins xUnit allows `skipped` on `testsuite`, but not on `testsuites`.
  const totals = { ...countOutcomes(suites.flatMap(({ cases }) => cases)), skipped: undefined };
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    ...formatElement('testsuites', totals, suites.flatMap(formatSuite)),
  ].join('\n');
}

function formatSuite({ name, properties = {}, cases }: JunitSuite): string[] {
  const propertyLines = Object.entries(properties).flatMap(([key, value]) =>
    formatElement('property', { name: key, value }),
  );
  return formatElement('testsuite', { name, ...countOutcomes(cases) }, [
    ...(propertyLines.length > 0 ? formatElement('properties', {}, propertyLines) : []),
    ...cases.flatMap(formatCase),
  ]);
}

function formatCase({ name, group, outcome, message, detail, file, line, seconds }: JunitCase): string[] {
  const outcomeLines =
    outcome === 'passed' ? [] : formatElement(outcome, { message }, detail ? [escapeXml(detail)] : []);
  return formatElement('testcase', { name, classname: group, file, line, time: seconds }, outcomeLines);
}

function countOutcomes(cases: readonly JunitCase[]): XmlAttributes {
  const countCases = (requestedOutcome: JunitCase['outcome']): number =>
    cases.filter(({ outcome }) => outcome === requestedOutcome).length;
  return {
    tests: cases.length,
    failures: countCases('failure'),
    errors: countCases('error'),
    skipped: countCases('skipped'),
  };
}

function formatElement(tag: string, attributes: XmlAttributes, children: string[] = []): string[] {
  const definedAttributes = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const openingTag = [tag, ...definedAttributes.map(([key, value]) => `${key}="${escapeXml(String(value))}"`)].join(
    ' ',
  );
  if (children.length === 0) return [`<${openingTag}/>`];
  return [`<${openingTag}>`, ...children.map((child) => `  ${child}`), `</${tag}>`];
}

/** XML 1.0 cannot hold most control characters, lone surrogates or U+FFFE even as references. */
function escapeXml(text: string): string {
  const references: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
  return escapeControlCharacters(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[&<>"\n\t]/g, (character) => references[character] ?? `&#${character.charCodeAt(0)};`);
}
