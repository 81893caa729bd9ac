// Runs a kubeconfig's `exec` plugin as client-go does. The client library gives a plugin no KUBERNETES_EXEC_INFO, runs
// it for every request unless its credential has an expiry, and keeps a credential that has been refused.
import { compact } from 'es-toolkit';
import { execFile, type ExecFileException } from 'node:child_process';
import { promisify } from 'node:util';
import { truncate } from '../../../shared/format/values';
import { asObject, asString, tryParseJson, type JsonObject } from '../../../shared/lib/json-values';
import { parseTime, wallClock } from '../../../shared/lib/time';

/** This is less than a list may take, so that a plugin that waits for a login is named as the cause. */
const TIMEOUT_SECONDS = 60;
const MAX_QUOTED_LENGTH = 300;

export interface PluginSettings {
  apiVersion: string;
  command: string;
  args: string[];
  env: Record<string, string>;
  installHint: string;
  needsTerminal: boolean;
  /** What the plugin is told about the cluster, if it has `provideClusterInfo`. */
  cluster?: JsonObject;
}

/** It has a token, or a client certificate with its key, or both. */
export interface PluginCredential {
  token?: string;
  cert?: string;
  key?: string;
  expiresAt: number;
}

/** Node's own message quotes the arguments, which may hold a secret. */
function describeFailure({ code, killed, signal, stderr }: ExecFileException, installHint: string): string {
  const quote = (text: string): string => truncate(text.replace(/\s+/g, ' ').trim(), MAX_QUOTED_LENGTH);
  if (code === 'ENOENT') return compact(['was not found', quote(installHint)]).join('. ');
  const lastLine = asString(stderr).trim().split('\n').at(-1) ?? '';
  const cause = typeof code === 'number' ? `exit code ${code}` : (code ?? signal);
  const outcome = killed ? `did not end within ${TIMEOUT_SECONDS} s` : `failed with ${cause}`;
  return compact([outcome, quote(lastLine)]).join(': ');
}

async function runPlugin(settings: PluginSettings, stop: AbortSignal): Promise<PluginCredential> {
  const { apiVersion, command, args, cluster, installHint } = settings;
  const createError = (problem: string): Error => new Error(`the plugin ${command} ${problem}`);
  if (settings.needsTerminal) throw createError('has interactiveMode Always, but a server gives it no terminal');
  const request = { kind: 'ExecCredential', apiVersion, spec: { cluster, interactive: false } };
  const env = { ...process.env, ...settings.env, KUBERNETES_EXEC_INFO: JSON.stringify(request) };
  const options = { env, signal: stop, timeout: TIMEOUT_SECONDS * 1000 };
  const running = promisify(execFile)(command, args, options);
  running.child.stdin?.end();
  const { stdout } = await running.catch((error: ExecFileException) => {
    throw createError(describeFailure(error, installHint));
  });
  const status = asObject(asObject(tryParseJson(stdout)).status);
  const [token, cert, key] = [status.token, status.clientCertificateData, status.clientKeyData].map(
    (value) => asString(value) || undefined,
  );
  if (!cert !== !key) throw createError('gave only one of a certificate and its key');
  if (!token && !cert) throw createError('printed no ExecCredential with a token or a certificate');
  return { token, cert, key, expiresAt: parseTime(status.expirationTimestamp) ?? Infinity };
}

/** Keeps a plugin's credential until it expires or is refused. All requests that need a new one share one run. */
export class CredentialPlugin {
  private credential: PluginCredential | undefined;
  private running: Promise<PluginCredential> | undefined;

  constructor(
    private readonly settings: PluginSettings,
    private readonly stop: AbortSignal,
  ) {}

  async getCredential(): Promise<PluginCredential> {
    if (this.credential && wallClock() < this.credential.expiresAt) return this.credential;
    this.running ??= runPlugin(this.settings, this.stop)
      .then((credential) => (this.credential = credential))
      .finally(() => (this.running = undefined));
    return this.running;
  }

  /** A late refusal of an older credential says nothing about the current one. */
  discard(refused: PluginCredential | undefined): void {
    if (this.credential === refused) this.credential = undefined;
  }
}
