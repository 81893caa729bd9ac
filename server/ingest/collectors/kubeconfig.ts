// Sends GET requests to the cluster of one kubeconfig context. The Kubernetes client library supplies the credentials.
import type { KubeConfig } from '@kubernetes/client-node';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import http from 'node:http';
import https from 'node:https';
import { dirname, resolve } from 'node:path';
import { UserError, errorMessage } from '../../../shared/lib/errors';
import { asObject, asObjects, asString } from '../../../shared/lib/json-values';

export interface KubeClient {
  contextName: string;
  get: (path: string, query: Record<string, string>, signal: AbortSignal) => Promise<http.IncomingMessage>;
}

/** A parser's full message quotes the text around the error, which may include a token. */
const describeWithoutSecrets = (error: unknown): string =>
  error instanceof SyntaxError ? 'it is not valid JSON' : (errorMessage(error).split('\n', 1)[0] ?? '');

async function loadKubeconfig(file: string, contextName?: string): Promise<{ config: KubeConfig; tokenFile: string }> {
  const [kubernetes, yaml] = await Promise.all([import('@kubernetes/client-node'), import('js-yaml')]);
  const config = new kubernetes.KubeConfig();
  let users: unknown;
  try {
    config.loadFromFile(file);
    users = asObject(yaml.load(await readFile(file, 'utf8'))).users;
  } catch (error) {
    throw new UserError(`${file}: not a usable kubeconfig: ${describeWithoutSecrets(error)}`);
  }
  if (contextName) config.setCurrentContext(contextName);
  if (!config.getCurrentCluster()) {
    const available = config.contexts.map(({ name }) => name).join(', ') || 'none';
    const wanted = config.getCurrentContext() ?? '';
    throw new UserError(`${file} has no context "${wanted}" with a cluster. It has: ${available}.`);
  }
  // The library ignores `tokenFile`, which is how a pod uses its service account.
  const userEntry = asObjects(users).find(({ name }) => name === config.getCurrentUser()?.name);
  const tokenFile = asString(asObject(userEntry?.user).tokenFile);
  return { config, tokenFile: tokenFile && resolve(dirname(file), tokenFile) };
}

/** Uses the kubeconfig's current context unless another is requested. */
export async function createKubeClient(file: string, requestedContext?: string): Promise<KubeClient> {
  let loaded = await loadKubeconfig(file, requestedContext);
  const contextName = loaded.config.getCurrentContext();
  const server = loaded.config.getCurrentCluster()?.server ?? '';
  const get: KubeClient['get'] = async (path, query, signal) => {
    const url = new URL(`${server.replace(/\/$/, '')}${path}?${new URLSearchParams(query)}`);
    const headers: http.OutgoingHttpHeaders = { 'User-Agent': 'flapscope' };
    const options = { signal, headers };
    try {
      await loaded.config.applyToHTTPSOptions(options);
      if (loaded.tokenFile) headers.Authorization = `Bearer ${(await readFile(loaded.tokenFile, 'utf8')).trim()}`;
    } catch (error) {
      throw new UserError(`The kubeconfig's credentials cannot be loaded: ${describeWithoutSecrets(error)}`);
    }
    const request = (url.protocol === 'http:' ? http : https).get(url, options).on('error', () => undefined);
    const [response] = (await once(request, 'response')) as [http.IncomingMessage];
    // A new login rewrites the file. Its credentials are used next time, unless the context now names another server.
    const reloaded = response.statusCode === 401 ? await loadKubeconfig(file, contextName).catch(() => null) : null;
    if (reloaded?.config.getCurrentCluster()?.server === server) loaded = reloaded;
    return response.on('error', () => undefined);
  };
  return { contextName, get };
}
