// Posts alerts to the v2 API of one Alertmanager.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import http from 'node:http';
import https from 'node:https';
import { truncate } from '../../../shared/format/values';
import { UserError, errorMessage } from '../../../shared/lib/errors';
import { tryParseJson } from '../../../shared/lib/json-values';
import { buildAuthorization } from '../../ingest/authorization-header';

/** The options of `flapscope serve` that say where its alerts go. */
export interface AlertmanagerOptions {
  alertmanager?: string[];
  alertmanagerTokenFile?: string;
  alertmanagerCaFile?: string;
  alertmanagerServerName?: string;
}

/** `postableAlert` in Alertmanager's OpenAPI document. */
export interface PostableAlert {
  labels: Record<string, string>;
  annotations: Record<string, string>;
  startsAt: string;
  endsAt: string;
  generatorURL: string;
}

/** As long as Prometheus waits for an Alertmanager. */
const TIMEOUT_MS = 10_000;
const MAX_READ_LENGTH = 10_000;
const MAX_QUOTED_LENGTH = 300;
const CREDENTIALS_ADVICE = ' Check the token of --alertmanager-token-file, and what its account may do.';

async function readOptionFile(flag: string, file: string | undefined): Promise<string | undefined> {
  if (file === undefined) return undefined;
  const content = await readFile(file, 'utf8').catch((error: unknown) => {
    throw new UserError(`The file of ${flag} cannot be read: ${errorMessage(error)}.`);
  });
  if (!content.trim()) throw new UserError(`The file of ${flag} is empty.`);
  return content.trim();
}

/** OpenShift replaces both files while the server runs, so they are read for every request. */
export async function readCredentials({ alertmanagerTokenFile, alertmanagerCaFile }: AlertmanagerOptions) {
  const token = await readOptionFile('--alertmanager-token-file', alertmanagerTokenFile);
  return { token, ca: await readOptionFile('--alertmanager-ca-file', alertmanagerCaFile) };
}

/** Alertmanager gives its reason as a JSON string. Any other body may be a proxy's, which could repeat the credentials. */
function describeRefusal(status: number, body: string): string {
  const reason = tryParseJson(body);
  const quoted = typeof reason === 'string' ? `: ${truncate(reason, MAX_QUOTED_LENGTH)}` : '';
  const advice = status === 401 || status === 403 ? CREDENTIALS_ADVICE : '';
  return `It answered ${status} ${http.STATUS_CODES[status] ?? ''}${quoted}.${advice}`;
}

/** An error for a name with several addresses has only a code. */
const describeFailure = (error: unknown): string =>
  errorMessage(error) || ((error as NodeJS.ErrnoException).code ?? 'no connection');

export class AlertmanagerClient {
  /** The URL without its credentials and its query, for pages, logs and metrics. */
  readonly address: string;
  private readonly url: URL;

  constructor(
    url: string,
    private readonly options: AlertmanagerOptions,
  ) {
    this.url = new URL(url);
    this.address = this.url.origin + this.url.pathname.replace(/(?:\/api\/v2\/alerts)?\/*$/, '');
  }

  /** Throws a UserError unless Alertmanager has taken all of the alerts. */
  async post(alerts: readonly PostableAlert[], stop: AbortSignal): Promise<void> {
    const { token, ca } = await readCredentials(this.options);
    const { status, body } = await this.send(JSON.stringify(alerts), {
      headers: {
        'content-type': 'application/json',
        'user-agent': 'flapscope',
        ...buildAuthorization(this.url, token),
      },
      ca,
      servername: this.options.alertmanagerServerName,
      signal: stop,
    }).catch((error: unknown) => {
      throw new UserError(`It cannot be reached: ${describeFailure(error)}.`);
    });
    if (status < 200 || status >= 300) throw new UserError(describeRefusal(status, body));
  }

  private async send(json: string, options: https.RequestOptions): Promise<{ status: number; body: string }> {
    const url = `${this.address}/api/v2/alerts${this.url.search}`;
    // Without an agent no connection is kept, so none is found to be dead after Alertmanager has restarted.
    const request = (this.url.protocol === 'https:' ? https : http)
      .request(url, { ...options, method: 'POST', agent: false })
      .on('error', () => undefined);
    const deadline = setTimeout(() => request.destroy(new Error('it gave no answer in time')), TIMEOUT_MS);
    try {
      const [response] = (await once(request.end(json), 'response')) as [http.IncomingMessage];
      let body = '';
      for await (const part of response.setEncoding('utf8')) {
        body += part as string;
        if (body.length > MAX_READ_LENGTH) break;
      }
      return { status: response.statusCode ?? 0, body };
    } finally {
      clearTimeout(deadline);
    }
  }
}
