import path from 'node:path';
import { formatConfigJsonSchema } from '../../core/config/json-schema.js';
import { CannotCheckError } from '../../core/errors.js';
import { getCurrentLocale, t } from '../../core/messages.js';
import { CONFIG_FILE, type Project } from '../../core/project.js';
import type { TargetName } from '../../stand/results/types.js';
import { hasSkills, hasTasks, rejectEnclosingProject, TASK_PATHS } from './existing-content.js';
import {
  isExistingEntry,
  renderTemplate,
  writeMissingFiles,
  type TemplateFiles,
  type TemplateLanguage,
} from './template.js';

export interface InitOptions {
  prefix?: string;
  lang?: TemplateLanguage;
  target?: TargetName;
  /** Where the workflows get bxshef: `OWNER/REPO`, with or without `@REF`. */
  action?: string;
  feedback?: string;
}

export interface InitResult {
  created: string[];
  kept: string[];
  /** The next steps that the author must do by hand. */
  nextSteps: string[];
}

const SCHEMA_FILE = 'bxshef.schema.json';
const LOCAL_RECEIVER = 'http://127.0.0.1:8787/feedback';
const UNKNOWN_REPOSITORY = 'OWNER/bxshef';

/**
 * Writes a skills repository into the working directory, and overwrites nothing. A project that has skills gets no
 * samples, and a config that leaves their discovery and prefix unchanged.
 */
export function initProject(project: Project, options: InitOptions): InitResult {
  const { cwd, config, configDir } = project;
  rejectEnclosingProject(project);
  const existingConfig = configDir === cwd ? config : {};
  const ownProject = { ...project, config: existingConfig, configDir: cwd };
  const skillsDirectory = existingConfig.dir ?? 'skills';
  const includesSkills = !hasSkills(ownProject);
  // The sample task expects a sample skill.
  const includesTask = includesSkills && !hasTasks(ownProject);
  const prefix = validatePrefix(options.prefix ?? existingConfig.prefix ?? 'acme');
  if (existingConfig.prefix && validatePrefix(existingConfig.prefix) !== prefix) {
    throw new CannotCheckError(
      t('{file} here already has the prefix "{prefix}".', { file: CONFIG_FILE, prefix: existingConfig.prefix }),
      t('Omit --prefix, or start the other set in another directory.'),
    );
  }
  const feedback = validateFeedbackUrl(options.feedback ?? existingConfig.feedback ?? LOCAL_RECEIVER);
  const [repository = '', ref = 'main'] = validateActionReference(options.action ?? UNKNOWN_REPOSITORY).split('@');
  const vendor = prefix.replaceAll('-', '');
  const values = {
    prefix,
    vendor,
    Vendor: vendor.charAt(0).toUpperCase() + vendor.slice(1),
    feedback,
    repository,
    ref,
  };

  const specifiedTarget = options.target ?? existingConfig.stand?.target;
  const target = specifiedTarget ?? 'bitrix';
  if (isExistingEntry(path.join(cwd, CONFIG_FILE)) && target !== (existingConfig.stand?.target ?? 'bitrix')) {
    throw new CannotCheckError(
      t('{file} here is for another target than {target}.', { file: CONFIG_FILE, target }),
      t('Set "stand.target" in it to "{target}" first, or leave --target out.', { target }),
    );
  }
  const settings = {
    $schema: `./${SCHEMA_FILE}`,
    version: 1,
    lang: options.lang ?? getCurrentLocale(),
    dir: includesSkills ? skillsDirectory : undefined,
    prefix: includesSkills || options.prefix ? prefix : undefined,
    feedback: options.feedback,
    stand: specifiedTarget && { target },
  };
  const templateDirectories = [options.lang ?? 'ru', 'common'].flatMap((directory) => [
    directory,
    `${target}/${directory}`,
  ]);
  const template = Object.fromEntries(
    templateDirectories.flatMap((directory) => Object.entries(renderTemplate(directory, values))),
  );
  const { created, kept } = writeMissingFiles(cwd, {
    [CONFIG_FILE]: `${JSON.stringify(settings, null, 2)}\n`,
    [SCHEMA_FILE]: formatConfigJsonSchema(),
    ...selectFiles(template, { skillsDirectory, includesSkills, includesTask }),
  });

  const wasCreated = (part: string): boolean => created.some((file) => path.relative(cwd, file).includes(part));
  const nextSteps = [
    t('Run bxshef check.'),
    wasCreated(CONFIG_FILE) &&
      !includesTask &&
      t('Samples were not mixed with your own files. To see them all, run bxshef init in an empty directory.'),
    wasCreated('.yml') &&
      !options.action &&
      t('In the workflows, replace {placeholder} with the repository of bxshef.', { placeholder: UNKNOWN_REPOSITORY }),
    wasCreated('-feedback') &&
      feedback === LOCAL_RECEIVER &&
      t('In {prefix}-feedback, set the URL of your receiver.', { prefix }),
    wasCreated(CONFIG_FILE) &&
      kept.includes(path.join(cwd, '.gitignore')) &&
      t('Add report.html and stand-results/ to .gitignore.'),
    wasCreated(CONFIG_FILE) &&
      t('Set "code" in {file} to your library\'s directory, so that class names are checked.', { file: CONFIG_FILE }),
  ];
  return { created, kept, nextSteps: nextSteps.filter((step) => step !== false) };
}

interface SampleSelection {
  skillsDirectory: string;
  includesSkills: boolean;
  includesTask: boolean;
}

/** Each sample is included whole or not at all. */
function selectFiles(
  files: TemplateFiles,
  { skillsDirectory, includesSkills, includesTask }: SampleSelection,
): TemplateFiles {
  return Object.fromEntries(
    Object.entries(files).flatMap(([name, text]) => {
      const [topLevelName, ...segments] = name.split(path.sep);
      if (topLevelName === 'skills') return includesSkills ? [[path.join(skillsDirectory, ...segments), text]] : [];
      return includesTask || !TASK_PATHS.includes(topLevelName!) ? [[name, text]] : [];
    }),
  );
}

function validatePrefix(input: string): string {
  const prefix = input.replace(/-$/, '');
  if (/^[a-z][a-z\d]*(?:-[a-z\d]+)*$/.test(prefix) && prefix.length <= 32) return prefix;
  throw new CannotCheckError(
    t('"{input}" cannot be a prefix.', { input }),
    t('Use up to 32 lower-case Latin letters, digits and hyphens, starting with a letter.'),
  );
}

/** The URL is inserted into a shell command in the feedback skill, so it must contain no shell metacharacter. */
function validateFeedbackUrl(url: string): string {
  if (/^https?:\/\/[\w.:/%~-]+$/.test(url)) return url;
  throw new CannotCheckError(
    t('"{url}" is not a plain http or https URL.', { url }),
    t('Give one such as https://example.com/feedback.'),
  );
}

function validateActionReference(action: string): string {
  if (/^\w[\w.-]*\/[\w.-]+(?:@\w[\w./-]*)?$/.test(action)) return action;
  throw new CannotCheckError(
    t('"{action}" does not name a GitHub repository.', { action }),
    t('Write --action OWNER/REPO or OWNER/REPO@REF.'),
  );
}
