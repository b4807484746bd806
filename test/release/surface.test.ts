import { expect, test } from 'vitest';
import { parse } from 'yaml';
import {
  listUndocumentedNames,
  parseActionKey,
  parseConfigKey,
  parseUsageFact,
  readRemovedNames,
} from './documented.js';
import {
  describeEachRelease,
  readFixture,
  readPackageFile,
  readPackageFiles,
  defineFixture,
  RECORDING,
} from './releases.js';

const listNames = ({ id, name = id, aliases = [], hiddenAliases = [] }) => [name, ...aliases, ...hiddenAliases];

/** Returns one fact for each accepted command, argument and flag. An alias is listed like the name itself. */
function listAllowedUsages() {
  return listCommands().flatMap(([command, { args, flags, strict }]) => [
    command,
    ...(strict === false ? [`${command} takes any number of arguments`] : []),
    ...Object.values(args).flatMap((arg, index) => listFacts(`${command} argument ${index + 1}`, arg)),
    ...Object.values(flags).flatMap((flag) =>
      listSpellings(flag).flatMap((spelling) => listFacts(`${command} ${spelling}`, flag)),
    ),
  ]);
}

/** Returns the constraints that reject a command line. No new one may concern only released commands and flags. */
function listConstraints() {
  return listCommands().flatMap(([command, { args, flags }]) => [
    ...Object.values(args).flatMap(({ required, options }, index) => [
      ...(required ? [{ on: [command], fact: `${command} needs argument ${index + 1}` }] : []),
      ...(options ? [createEnumConstraint(`${command} argument ${index + 1}`)] : []),
    ]),
    ...Object.values(flags).flatMap((flag) =>
      listSpellings(flag).flatMap((spelling) => {
        const subject = `${command} ${spelling}`;
        return [
          ...(flag.required ? [{ on: [command], fact: `${command} needs ${spelling}`, or: flag }] : []),
          ...(flag.options ? [createEnumConstraint(subject)] : []),
          ...(flag.dependsOn ?? []).map((other) => ({ on: [subject], fact: `${subject} needs --${other}` })),
          ...(flag.exclusive ?? []).map((other) => ({
            on: [subject, `${command} --${other}`],
            fact: `${subject} excludes --${other}`,
          })),
        ];
      }),
    ),
  ]);
}

const createEnumConstraint = (subject: string) => ({ on: [subject], fact: `${subject} takes only listed values` });

function listCommands() {
  return Object.values(JSON.parse(readPackageFile('oclif.manifest.json')).commands).flatMap((command) =>
    listNames(command).map((name) => [name.replaceAll(':', ' '), command]),
  );
}

function listSpellings({ char, charAliases = [], allowNo, ...flag }) {
  return [
    ...listNames(flag).flatMap((name) => [`--${name}`, ...(allowNo ? [`--no-${name}`] : [])]),
    ...[char ?? [], charAliases].flat().map((letter) => `-${letter}`),
  ];
}

function listFacts(subject: string, { type, multiple, delimiter, options = [], default: defaultValue }) {
  const facts = [
    type && (type === 'boolean' ? 'is a switch' : 'takes a value'),
    multiple && 'repeats',
    delimiter && `splits at ${delimiter}`,
    defaultValue !== undefined && `is ${JSON.stringify(defaultValue)} by default`,
    ...options.map((option) => `takes ${option}`),
  ];
  return [subject, ...facts.filter(Boolean).map((fact) => `${subject} ${fact}`)];
}

function listConfigKeys(schema = JSON.parse(readPackageFile('bxshef.schema.json')), key = '') {
  const { properties = {}, anyOf = [], oneOf = [], items, additionalProperties, type } = schema;
  return [
    ...[type ?? []].flat().map((item) => `${key}: ${item}`),
    ...(schema.enum ?? [schema.const ?? []].flat()).map((value) => `${key} = ${value}`),
    ...[...anyOf, ...oneOf].flatMap((item) => listConfigKeys(item, key)),
    ...Object.entries(properties).flatMap(([name, item]) => listConfigKeys(item, `${key}.${name}`)),
    ...(items ? listConfigKeys(items, `${key}[]`) : []),
    ...(additionalProperties ? listConfigKeys(additionalProperties, `${key}.*`) : []),
  ];
}

function listActionKeys() {
  const { inputs = {}, outputs = {} } = parse(readPackageFile('action.yml'));
  return [
    ...Object.entries(inputs).map(([name, input]) => `input ${name} = ${input.default ?? ''}`),
    ...Object.keys(outputs).map((name) => `output ${name}`),
  ];
}

const VARIABLE =
  /\b(?:(?:BXSHEF|FEEDBACK|ANTHROPIC|CLAUDE_CODE|GITHUB)_[A-Z_]+|DOCKER_HOST|NO_COLOR|TRUST_PROXY|DATA_DIR|PORT)\b/g;
const findVariables = (texts: string[]) => [...new Set(texts.flatMap((text) => text.match(VARIABLE) ?? []))].sort();
const findMissing = (released: string[], current: string[]) => released.filter((fact) => !current.includes(fact));

defineFixture('surface', () => {
  const built = findVariables(readPackageFiles('dist', '.js'));
  const documented = findVariables([...readPackageFiles('docs', '.md'), readPackageFile('feedback/README.md')]);
  return {
    allowed: listAllowedUsages(),
    demanded: listConstraints().map(({ fact }) => fact),
    config: listConfigKeys(),
    action: listActionKeys(),
    variables: documented.filter((name) => built.includes(name)),
  };
});

// Recorded, because today's docs omit whatever was removed.
defineFixture('undocumented', () => listUndocumentedNames(readFixture(RECORDING, 'surface')));

describeEachRelease((release) => {
  /** Returns the released facts that the release's docs showed, without those that the changelog lists as removed. */
  function readSurface() {
    const { allowed, demanded, config, action, variables } = readFixture(release, 'surface');
    const exemptNames = new Set([...readFixture(release, 'undocumented'), ...readRemovedNames()]);
    const filterHeld = (facts: string[], listFactNames: (fact: string) => string[]) =>
      facts.filter((fact) => !listFactNames(fact).some((name) => exemptNames.has(name)));
    return {
      allowed: filterHeld(allowed, (fact) => Object.values(parseUsageFact(fact))),
      demanded,
      config: filterHeld(config, (fact) => [parseConfigKey(fact)]),
      action: filterHeld(action, (fact) => [parseActionKey(fact)]),
      variables: filterHeld(variables, (name) => [name]),
    };
  }

  test('every documented command, argument and flag exists, with its values and its default', () => {
    expect(findMissing(readSurface().allowed, listAllowedUsages())).toEqual([]);
  });

  test('a command line that was accepted violates no new constraint', () => {
    const { allowed: releasedUsages, demanded: releasedConstraints } = readSurface();
    const constraints = listConstraints().filter(({ on }) => on.every((subject) => releasedUsages.includes(subject)));
    const isReleased = ({ on, fact, or }) =>
      releasedConstraints.includes(fact) ||
      (or && listSpellings(or).some((item) => releasedConstraints.includes(`${on[0]} needs ${item}`)));
    expect(constraints.filter((constraint) => !isReleased(constraint)).map(({ fact }) => fact)).toEqual([]);
  });

  test('every documented config key exists, with its types and values', () => {
    expect(findMissing(readSurface().config, listConfigKeys())).toEqual([]);
  });

  test('the GitHub Action has its inputs, their defaults and its outputs', () => {
    expect(findMissing(readSurface().action, listActionKeys())).toEqual([]);
  });

  test('the build names every documented environment variable', () => {
    expect(findMissing(readSurface().variables, findVariables(readPackageFiles('dist', '.js')))).toEqual([]);
  });
});
