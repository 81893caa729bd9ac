// Reads one context of a kubeconfig. The Kubernetes client library parses the file, and this adds what client-go does
// and the library does not.
import type { Cluster, KubeConfig, User } from '@kubernetes/client-node';
import { readFile } from 'node:fs/promises';
import { dirname, resolve, sep } from 'node:path';
import { UserError, errorMessage } from '../../../shared/lib/errors';
import { asArray, asObject, asObjects, asString, type JsonObject } from '../../../shared/lib/json-values';
import type { PluginSettings } from './credential-plugin';
import { checkProxyUrl, findProxyInEnvironment } from './proxy-environment';

export interface KubeContext {
  name: string;
  server: string;
  /** Applies the TLS settings, the proxy, and any credentials other than the two below. */
  config: KubeConfig;
  tokenFile?: string;
  plugin?: PluginSettings;
}

/** The extension of a cluster that holds settings for credential plugins. */
const PLUGIN_EXTENSION = 'client.authentication.k8s.io/exec';
const SERVER_PROTOCOL = /^https?:\/\//;

/** A parser's full message quotes the text around the error, which may include a token. */
export const describeWithoutSecrets = (error: unknown): string =>
  error instanceof SyntaxError ? 'it is not valid JSON' : (errorMessage(error).split('\n', 1)[0] ?? '');

/** Returns the content of one entry of a list such as `users`, with the fields that the library drops. */
const findEntry = (list: unknown, name: string, key: string): JsonObject =>
  asObject(asObjects(list).find((entry) => entry.name === name)?.[key]);

const findProxy = (file: string, { server, proxyUrl }: Cluster): string | undefined =>
  proxyUrl ? checkProxyUrl(proxyUrl, `${file}: proxy-url`) : checkProxyUrl(findProxyInEnvironment(new URL(server)));

async function describeClusterToPlugin(cluster: Cluster, entry: JsonObject): Promise<JsonObject> {
  return {
    server: cluster.server,
    'tls-server-name': cluster.tlsServerName,
    'insecure-skip-tls-verify': cluster.skipTLSVerify || undefined,
    'certificate-authority-data': cluster.caFile ? await readFile(cluster.caFile, 'base64') : cluster.caData,
    'proxy-url': cluster.proxyUrl,
    config: asObjects(entry.extensions).find(({ name }) => name === PLUGIN_EXTENSION)?.extension,
  };
}

function readPluginSettings(file: string, exec: JsonObject): PluginSettings {
  const command = asString(exec.command);
  return {
    apiVersion: asString(exec.apiVersion),
    // A bare name is looked up in PATH.
    command: command.includes(sep) ? resolve(dirname(file), command) : command,
    args: asArray(exec.args).map(String),
    env: Object.fromEntries(asObjects(exec.env).map(({ name, value }) => [asString(name), asString(value)])),
    installHint: asString(exec.installHint),
    needsTerminal: exec.interactiveMode === 'Always',
  };
}

async function readContext(file: string, requestedName?: string): Promise<KubeContext> {
  const [kubernetes, yaml] = await Promise.all([import('@kubernetes/client-node'), import('js-yaml')]);
  const config = new kubernetes.KubeConfig();
  config.loadFromFile(file);
  const document = asObject(yaml.load(await readFile(file, 'utf8')));
  if (requestedName) config.setCurrentContext(requestedName);
  const [name, cluster] = [asString(config.getCurrentContext()), config.getCurrentCluster()];
  if (!cluster) {
    const available = config.contexts.map((context) => context.name).join(', ') || 'none';
    throw new UserError(`${file} has no context "${name}" with a cluster. It has: ${available}.`);
  }
  const { server } = cluster;
  if (!SERVER_PROTOCOL.test(server) || !URL.canParse(server))
    throw new UserError(`${file}: the server of the context "${name}" is not an https:// or http:// URL.`);

  // Credentials are never sent without TLS. Such a server is usually `oc proxy`, which adds its own.
  const isPlainHttp = server.startsWith('http:');
  const user: User = (!isPlainHttp && config.getCurrentUser()) || { name: '' };
  // The library ignores `tokenFile`, which is how a pod uses its service account.
  const tokenPath = asString(findEntry(document.users, user.name, 'user').tokenFile);
  const tokenFile = tokenPath ? resolve(dirname(file), tokenPath) : undefined;
  const hasOwnCredentials = Boolean(tokenFile || user.token || user.username || user.certData || user.certFile);
  const exec = asObject(user.exec);
  const plugin = user.exec && !hasOwnCredentials ? readPluginSettings(file, exec) : undefined;
  if (plugin && exec.provideClusterInfo)
    plugin.cluster = await describeClusterToPlugin(cluster, findEntry(document.clusters, cluster.name, 'cluster'));

  // The library refuses plain HTTP unless it is told to skip the verification of TLS.
  const connection = { proxyUrl: findProxy(file, cluster), skipTLSVerify: cluster.skipTLSVerify || isPlainHttp };
  config.loadFromClusterAndUser({ ...cluster, ...connection }, { ...user, exec: undefined });
  return { name, server, config, tokenFile, plugin };
}

/** Reads the kubeconfig's current context unless another is requested. */
export function loadKubeContext(file: string, requestedName?: string): Promise<KubeContext> {
  return readContext(file, requestedName).catch((error: unknown) => {
    if (error instanceof UserError) throw error;
    throw new UserError(`${file}: not a usable kubeconfig: ${describeWithoutSecrets(error)}`);
  });
}
