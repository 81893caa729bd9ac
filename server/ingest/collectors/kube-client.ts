// Sends GET requests to the cluster of one kubeconfig context.
import { isEqual } from 'es-toolkit';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import http from 'node:http';
import https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../../shared/lib/errors';
import { parseRetryAfterMs } from '../../../shared/lib/retry-after';
import { CredentialPlugin, type PluginCredential } from './credential-plugin';
import { describeWithoutSecrets, loadKubeContext, type KubeContext } from './kubeconfig';

/** As many as client-go makes. */
const MAX_RETRIES = 10;
/** A watch that begins later than this would date its events too late, so a longer wait is left to the caller. */
const MAX_TOTAL_WAIT_MS = 5000;

/** How long an API server that is busy or starting asks to be left alone, if it does. */
export const findRequestedWaitMs = ({ statusCode = 0, headers }: http.IncomingMessage): number | undefined =>
  statusCode === 429 || statusCode >= 500 ? parseRetryAfterMs(headers['retry-after']) : undefined;

export class KubeClient {
  private plugin: CredentialPlugin | undefined;

  private constructor(
    private readonly file: string,
    private context: KubeContext,
    private readonly stop: AbortSignal,
  ) {
    this.plugin = context.plugin && new CredentialPlugin(context.plugin, stop);
  }

  /** Uses the kubeconfig's current context unless another is requested. `stop` ends a plugin that is running. */
  static async create(file: string, contextName: string | undefined, stop: AbortSignal): Promise<KubeClient> {
    return new KubeClient(file, await loadKubeContext(file, contextName), stop);
  }

  get contextName(): string {
    return this.context.name;
  }

  async get(path: string, query: Record<string, string>, signal: AbortSignal): Promise<http.IncomingMessage> {
    const url = new URL(`${this.context.server}${path}?${new URLSearchParams(query)}`);
    for (let retries = 0, totalWaitMs = 0; ; retries++) {
      const response = await this.send(url, signal);
      const waitMs = findRequestedWaitMs(response);
      totalWaitMs += waitMs ?? 0;
      if (waitMs === undefined || retries === MAX_RETRIES || totalWaitMs > MAX_TOTAL_WAIT_MS) return response;
      response.destroy();
      await sleep(waitMs, undefined, { signal });
    }
  }

  private async send(url: URL, signal: AbortSignal): Promise<http.IncomingMessage> {
    const { options, credential } = await this.prepareRequest().catch((error: unknown) => {
      throw new UserError(`The kubeconfig's credentials cannot be loaded: ${describeWithoutSecrets(error)}`);
    });
    // The library's agent asks a proxy for a tunnel in a request of its own, which must end with this one.
    Object.assign(options.agent ?? {}, { proxyRequestOptions: { signal } });
    const isPlainHttp = url.protocol === 'http:';
    const request = (isPlainHttp ? http : https).get(url, { ...options, signal }).on('error', () => undefined);
    const [response] = (await once(request, 'response', { signal })) as [http.IncomingMessage];
    response.on('error', () => undefined);
    if (response.statusCode !== 401) return response;
    this.plugin?.discard(credential);
    await this.reloadCredentials();
    if (!isPlainHttp) return response;
    response.destroy();
    throw new UserError('The API server wants credentials, which are never sent over http://. Use its https:// URL.');
  }

  private async prepareRequest(): Promise<{ options: https.RequestOptions; credential?: PluginCredential }> {
    const { config, tokenFile } = this.context;
    const credential = await this.plugin?.getCredential();
    const headers: http.OutgoingHttpHeaders = { 'User-Agent': 'flapscope' };
    const options = { headers, cert: credential?.cert, key: credential?.key };
    await config.applyToHTTPSOptions(options);
    const token = tokenFile ? (await readFile(tokenFile, 'utf8')).trim() : credential?.token;
    if (token) headers.Authorization = `Bearer ${token}`;
    return { options, credential };
  }

  /** A new login rewrites the file. Its credentials are used next time, unless the context now names another server. */
  private async reloadCredentials(): Promise<void> {
    const reloaded = await loadKubeContext(this.file, this.context.name).catch(() => null);
    if (reloaded?.server !== this.context.server) return;
    if (!isEqual(reloaded.plugin, this.context.plugin))
      this.plugin = reloaded.plugin && new CredentialPlugin(reloaded.plugin, this.stop);
    this.context = reloaded;
  }
}
