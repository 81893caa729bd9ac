// Read-only requests to the cluster of one kubeconfig context. The client library finds and refreshes the credentials.
import type { KubeConfig } from '@kubernetes/client-node';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import http from 'node:http';
import https from 'node:https';
import { dirname, resolve } from 'node:path';
import { UserError, errorMessage } from '../../../shared/lib/errors';
import { asObject, asObjects, asString } from '../../../shared/lib/json-values';

export interface Context {
  name: string;
  get: (path: string, query: Record<string, string>, signal: AbortSignal) => Promise<http.IncomingMessage>;
}

/** A parser's message quotes the text around the fault, and that may hold a token. */
const causeOf = (error: unknown): string =>
  error instanceof SyntaxError ? 'it is not valid JSON' : (errorMessage(error).split('\n', 1)[0] ?? '');

async function load(file: string, context?: string): Promise<{ config: KubeConfig; tokenFile: string }> {
  const [library, yaml] = await Promise.all([import('@kubernetes/client-node'), import('js-yaml')]);
  const config = new library.KubeConfig();
  let users: unknown;
  try {
    config.loadFromFile(file);
    users = asObject(yaml.load(await readFile(file, 'utf8'))).users;
  } catch (error) {
    throw new UserError(`${file}: not a usable kubeconfig: ${causeOf(error)}`);
  }
  if (context) config.setCurrentContext(context);
  if (!config.getCurrentCluster()) {
    const names = config.getContexts().map(({ name }) => name);
    throw new UserError(
      `${file} has no context "${config.getCurrentContext() ?? ''}" with a cluster. It has: ${names.join(', ') || 'none'}.`,
    );
  }
  // The library does not know `tokenFile`, by which a pod uses its service account.
  const user = asObjects(users).find(({ name }) => name === config.getCurrentUser()?.name);
  const tokenFile = asString(asObject(user?.user).tokenFile);
  return { config, tokenFile: tokenFile && resolve(dirname(file), tokenFile) };
}

/** Without a name, the current context. */
export async function openContext(file: string, context?: string): Promise<Context> {
  let loaded = await load(file, context);
  const name = loaded.config.getCurrentContext();
  const server = loaded.config.getCurrentCluster()?.server ?? '';
  const get: Context['get'] = async (path, query, signal) => {
    const url = new URL(`${server.replace(/\/$/, '')}${path}?${new URLSearchParams(query)}`);
    const headers: http.OutgoingHttpHeaders = { 'User-Agent': 'flapscope' };
    const options = { signal, headers };
    try {
      await loaded.config.applyToHTTPSOptions(options);
      if (loaded.tokenFile) headers.Authorization = `Bearer ${(await readFile(loaded.tokenFile, 'utf8')).trim()}`;
    } catch (error) {
      throw new UserError(`The kubeconfig's credentials cannot be loaded: ${causeOf(error)}`);
    }
    const request = (url.protocol === 'http:' ? http : https).get(url, options).on('error', () => undefined);
    const [response] = (await once(request, 'response')) as [http.IncomingMessage];
    // A new login rewrites the file. It may also have pointed the context at another cluster, which is not followed.
    const again = response.statusCode === 401 && (await load(file, name).catch(() => null));
    if (again && again.config.getCurrentCluster()?.server === server) loaded = again;
    return response.on('error', () => undefined);
  };
  return { name, get };
}
