import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { readVariable, type Environment } from '../../core/environment.js';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { toRecordOrEmpty, toOptionalString, tryParseJson } from '../../core/records.js';
import { readTextFile } from '../../core/text-file.js';

export interface DockerEndpoint {
  /** A URL in the form of DOCKER_HOST. */
  host: string;
  /** The variable or context that set `host`, for messages. */
  origin: string;
  /** Set if the connection uses TLS: the directory of ca.pem, cert.pem and key.pem. */
  certificateDirectory?: string;
}

const TLS_PORT_SUFFIX = /:2376\/?$/;

/** Selects the engine as the `docker` command does. Returns undefined for the default socket. */
export function resolveDockerEndpoint(env: Environment): DockerEndpoint | undefined {
  const configDirectory =
    readVariable(env, 'DOCKER_CONFIG') ?? path.join(readVariable(env, 'HOME') ?? homedir(), '.docker');
  const host = readVariable(env, 'DOCKER_HOST');
  if (host) {
    const usesTls = readVariable(env, 'DOCKER_TLS_VERIFY') !== undefined || TLS_PORT_SUFFIX.test(host);
    const certificateDirectory = usesTls ? (readVariable(env, 'DOCKER_CERT_PATH') ?? configDirectory) : undefined;
    return { host, origin: 'DOCKER_HOST', certificateDirectory };
  }
  const contextName =
    readVariable(env, 'DOCKER_CONTEXT') ??
    toOptionalString(readJsonObject(path.join(configDirectory, 'config.json')).currentContext);
  return contextName && contextName !== 'default' ? readContext(contextName, configDirectory) : undefined;
}

function readContext(name: string, configDirectory: string): DockerEndpoint {
  const id = createHash('sha256').update(name).digest('hex');
  const metadata = readJsonObject(path.join(configDirectory, 'contexts/meta', id, 'meta.json'));
  const host = toOptionalString(toRecordOrEmpty(toRecordOrEmpty(metadata.Endpoints).docker).Host);
  if (!host) {
    throw new CannotCheckError(
      t('The Docker context "{name}" does not exist in {configDirectory}.', { name, configDirectory }),
      t('Select one with docker context use, or set DOCKER_HOST.'),
    );
  }
  const tlsDirectory = path.join(configDirectory, 'contexts/tls', id, 'docker');
  return {
    host,
    origin: t('the Docker context "{name}"', { name }),
    certificateDirectory: existsSync(tlsDirectory) ? tlsDirectory : undefined,
  };
}

/** Returns an empty object if `file` does not exist or is empty. */
function readJsonObject(file: string): Record<string, unknown> {
  const text = existsSync(file) ? readTextFile(file).text.trim() : '';
  const value = tryParseJson(text || '{}');
  if (value !== undefined) return toRecordOrEmpty(value);
  // The default engine may not be the one that the file selects.
  throw new CannotCheckError(
    t("Docker's {file} is not valid JSON.", { file }),
    t('Correct the file, or set DOCKER_HOST.'),
  );
}
