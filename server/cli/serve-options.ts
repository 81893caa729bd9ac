// Checks the options of `serve`, and derives from them and the environment who may use the server.
import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { isIP } from 'node:net';
import { join } from 'node:path';
import { UserError } from '../../shared/lib/errors';
import { isHttpUrl } from '../../shared/lib/http-url';
import type { AccessOptions } from '../http/access';
import { readCredentials, type AlertmanagerOptions } from '../http/alerts/alertmanager-client';
import { isLoopback } from '../http/guards';
import type { CollectorOptions } from '../ingest/collectors/supervisor';
import type { SettingsOptions } from './common-options';
import type { ListenOptions } from './http-listener';

/** The help in main.ts explains each of these. */
export interface ServeOptions extends SettingsOptions, ListenOptions, CollectorOptions, AlertmanagerOptions {
  data?: string;
  maxUpload: number;
  lake?: string;
  trino?: string;
  trinoCatalog: string;
  trinoTimeout: number;
  publicUrl?: string;
  allowHost?: string[];
  embedOrigin?: string[];
  proxyHeader?: string;
  proxyAddress?: string[];
  proxyAdmin?: string[];
}

const MIN_SECRET_LENGTH = 16;
const LOCAL_USER_ADVICE = 'oauth-proxy adds @cluster.local to a name that has no domain.';

export function checkServeOptions(paths: string[], options: ServeOptions): void {
  const { lake, proxyAddress } = options;
  if (options.trino && !lake) throw new UserError('--trino needs --lake: the folder that Trino reads.');
  if (lake && paths.length > 0)
    throw new UserError('A server over a lake only reads. Add to the lake with: flapscope import --lake');
  if (Boolean(options.tlsCert) !== Boolean(options.tlsKey))
    throw new UserError('--tls-cert and --tls-key go together.');
  if (options.context && !options.kubeconfig) throw new UserError('--context needs --kubeconfig.');
  if (options.watchContested && !options.kubeconfig) throw new UserError('--watch-contested needs --kubeconfig.');
  if (!options.proxyHeader && (proxyAddress || options.proxyAdmin))
    throw new UserError('--proxy-address and --proxy-admin need --proxy-header.');
  const badAddress = proxyAddress?.find((address) => !isIP(address));
  if (badAddress) throw new UserError(`--proxy-address ${badAddress}: expected one IP address.`);
  const badOrigin = options.embedOrigin?.find((origin) => !/^(?:\*|https?:\/\/[\w.*:[\]-]+)$/.test(origin));
  const expected = 'an origin such as https://wiki.example.com, with no path';
  if (badOrigin) throw new UserError(`--embed-origin ${badOrigin}: expected ${expected}.`);
}

export async function checkAlertmanagerOptions(options: ServeOptions): Promise<void> {
  const { alertmanager, alertmanagerTokenFile, alertmanagerCaFile, alertmanagerServerName } = options;
  if (!alertmanager && (alertmanagerTokenFile ?? alertmanagerCaFile ?? alertmanagerServerName) !== undefined)
    throw new UserError('The options that begin with --alertmanager- need --alertmanager.');
  if (alertmanager && options.lake)
    throw new UserError(
      '--alertmanager does not go with --lake: only live clusters raise alerts, and a lake has none. ' +
        'Give it to the server that watches the clusters.',
    );
  // The URL is not quoted, because it may hold a password.
  if (alertmanager?.some((url) => !isHttpUrl(url))) throw new UserError('--alertmanager needs an http or https URL.');
  await readCredentials(options);
}

/** Says why --proxy-admin may admit other users than were meant, or none. */
export function findProxyWarning({ proxyHeader = '', proxyAdmin = [] }: ServeOptions): string | undefined {
  const header = proxyHeader.toLowerCase();
  if (header === 'x-forwarded-user')
    return (
      'oauth-proxy cuts X-Forwarded-User at the @, so --proxy-admin bob admits the bob of every domain. ' +
      `Use --proxy-header X-Forwarded-Email, and give each admin's whole name. ${LOCAL_USER_ADVICE}`
    );
  const bareName = proxyAdmin.find((admin) => !admin.includes('@'));
  if (header !== 'x-forwarded-email' || bareName === undefined) return undefined;
  return `--proxy-admin ${bareName} has no @, so it matches no address in X-Forwarded-Email. ${LOCAL_USER_ADVICE}`;
}

/** An environment variable may hold several secrets, separated by commas or spaces. */
function readSecrets(variable: string): string[] {
  const secrets = (process.env[variable] ?? '').split(/[\s,]+/).filter(Boolean);
  if (secrets.every((secret) => secret.length >= MIN_SECRET_LENGTH)) return secrets;
  const advice = 'Make one with: openssl rand -hex 24';
  throw new UserError(`${variable} must have at least ${MIN_SECRET_LENGTH} characters. ${advice}`);
}

export function readAuthentication(options: ServeOptions): Pick<AccessOptions, 'tokens' | 'proxy'> {
  const { host, proxyHeader, proxyAddress = ['127.0.0.1', '::1'], proxyAdmin = [] } = options;
  const read = readSecrets('FLAPSCOPE_READ_TOKEN');
  const ingest = readSecrets('FLAPSCOPE_INGEST_TOKEN');
  const admin = readSecrets('FLAPSCOPE_ADMIN_TOKEN');
  const proxy = proxyHeader ? { header: proxyHeader, addresses: proxyAddress, admins: proxyAdmin } : undefined;
  if (!isLoopback(host) && !proxy && read.length + ingest.length + admin.length === 0) {
    const advice = 'Set FLAPSCOPE_READ_TOKEN, FLAPSCOPE_INGEST_TOKEN or FLAPSCOPE_ADMIN_TOKEN, or give --proxy-header.';
    throw new UserError(`Refusing to listen on ${host} without authentication. ${advice}`);
  }
  return { tokens: { read, ingest, admin }, proxy };
}

/** Returns the names that a request's Host header may have, or null for any name. */
export function listAllowedHosts({ host, publicUrl, allowHost = [] }: ServeOptions): string[] | null {
  // Beyond loopback the server cannot know all its names, and authentication already defeats DNS rebinding.
  if (!isLoopback(host) && allowHost.length === 0) return null;
  const names = publicUrl ? [...allowHost, new URL(publicUrl).hostname] : allowHost;
  return names.map((name) => name.toLowerCase());
}

/** This secret signs share links. It has a file of its own, so that links survive a restart but no backup holds it. */
export async function loadGrantSecret(dataFolder: string | null): Promise<string> {
  const configured = readSecrets('FLAPSCOPE_GRANT_SECRET').join();
  if (configured) return configured;
  const generated = randomBytes(32).toString('hex');
  if (!dataFolder) return generated;
  const file = join(dataFolder, 'grant-secret');
  const saved = await readFile(file, 'utf8').catch(() => '');
  if (!saved) await writeFile(file, generated, { mode: 0o600 });
  return saved || generated;
}
