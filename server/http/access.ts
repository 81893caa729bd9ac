// Finds a caller's name and rights from a token or a trusted proxy, and signs and verifies the grants in share links.
import { uniq } from 'es-toolkit';
import { isUtf8 } from 'node:buffer';
import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Right } from '../../shared/api/routes';
import { UserError } from '../../shared/lib/errors';
import { wallClock, type Span } from '../../shared/lib/time';

const ALL_RIGHTS: Right[] = ['read', 'ingest', 'admin'];

export interface AccessOptions {
  tokens: Record<Right, string[]>;
  /** An authenticating proxy. The user name in its header is trusted only in requests from its addresses. */
  proxy?: { header: string; addresses: string[]; admins: string[] };
  grantSecret: string;
}

/** Permission to read one time window of one cluster, without a token. */
export interface Grant extends Span {
  /** The cluster's key and creation time, so that the grant does not open a later cluster of the same name. */
  cluster: string;
  created: number;
  expires: number;
}

const sha256 = (text: string): Buffer => createHash('sha256').update(text).digest();
const equalInConstantTime = (a: string, b: string): boolean => timingSafeEqual(sha256(a), sha256(b));

/** The kube-apiserver's audit webhook sends no bearer token over plain HTTP, so a Basic password is accepted too. */
function readToken({ headers }: IncomingMessage): string | undefined {
  const [scheme = '', value = ''] = headers.authorization?.split(' ') ?? [];
  if (scheme.toLowerCase() === 'bearer') return value;
  const credentials = Buffer.from(value, 'base64').toString();
  return scheme.toLowerCase() === 'basic' ? credentials.slice(credentials.indexOf(':') + 1) : undefined;
}

/** Node reads a header as Latin-1, but oauth-proxy sends a name such as José in UTF-8. */
function decodeHeader(value: string): string {
  const bytes = Buffer.from(value, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : value;
}

/** Says why a caller with these rights may not use a route that needs another. */
export function explainMissingRight(request: IncomingMessage, rights: Right[], needed: Right): UserError {
  if (rights.length > 0)
    return new UserError(`This needs the ${needed} right, and you have only ${rights.join(' and ')}.`, 403);
  return new UserError(readToken(request) ? 'The server refused your token.' : 'This needs a token.', 401);
}

export class Access {
  constructor(private readonly options: AccessOptions) {}

  get enabled(): boolean {
    return Boolean(this.options.proxy) || ALL_RIGHTS.some((right) => this.options.tokens[right].length > 0);
  }

  /** The user whom the trusted proxy has logged in. A token names nobody, because many people share it. */
  findUser(request: IncomingMessage): string | undefined {
    const { proxy } = this.options;
    // A dual-stack socket reports the IPv4 address 10.0.0.1 as ::ffff:10.0.0.1.
    const address = request.socket.remoteAddress?.replace(/^::ffff:/, '') ?? '';
    const user = proxy?.addresses.includes(address) ? request.headers[proxy.header.toLowerCase()] : undefined;
    return typeof user === 'string' && user ? decodeHeader(user) : undefined;
  }

  findRights(request: IncomingMessage): Right[] {
    if (!this.enabled) return ALL_RIGHTS;
    const { tokens, proxy } = this.options;
    const token = readToken(request);
    const matchesToken = (valid: string) => token && equalInConstantTime(valid, token);
    const rights = ALL_RIGHTS.filter((right) => tokens[right].some(matchesToken));
    const user = this.findUser(request);
    if (user) rights.push(proxy?.admins.includes(user) ? 'admin' : 'read');
    return rights.includes('admin') ? ALL_RIGHTS : uniq(rights);
  }

  signGrant(grant: Grant): string {
    return this.appendSignature(Buffer.from(JSON.stringify(grant)).toString('base64url'));
  }

  verifyGrant(signedGrant: string): Grant {
    const [claims = ''] = signedGrant.split('.', 1);
    if (!equalInConstantTime(signedGrant, this.appendSignature(claims)))
      throw new UserError('This share link is not valid. Ask for a new one.', 401);
    const grant = JSON.parse(Buffer.from(claims, 'base64url').toString()) as Grant;
    if (grant.expires < wallClock()) throw new UserError('This share link has expired. Ask for a new one.', 401);
    return grant;
  }

  /** The grant in a request's query, unless it is invalid or has expired. */
  findValidGrant(signedGrant: unknown): Grant | undefined {
    try {
      return typeof signedGrant === 'string' ? this.verifyGrant(signedGrant) : undefined;
    } catch {
      return undefined;
    }
  }

  private appendSignature(claims: string): string {
    return `${claims}.${createHmac('sha256', this.options.grantSecret).update(claims).digest('base64url')}`;
  }
}
