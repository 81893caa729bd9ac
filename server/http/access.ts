// Who may do what: tokens, a trusted proxy, and signed grants.
import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Right } from '../../shared/api/routes';
import { UserError } from '../../shared/lib/errors';
import type { Span } from '../../shared/lib/spans';
import { wallClock } from '../../shared/lib/time';

const ALL_RIGHTS: Right[] = ['read', 'ingest', 'admin'];

export interface AccessOptions {
  tokens: Record<Right, string[]>;
  /** A proxy that has logged the user in, and is believed only from its own addresses. */
  proxy?: { header: string; addresses: string[]; admins: string[] };
  grantSecret: string;
}

export interface Grant extends Span {
  /** The cluster's key and birth: a later cluster of the same name is another. */
  cluster: string;
  created: number;
  expires: number;
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
const same = (a: string, b: string): boolean => timingSafeEqual(digest(a), digest(b));

/** An API server sends a bearer token only over TLS; over plain HTTP it can send a Basic password. */
function tokenOf({ headers }: IncomingMessage): string | undefined {
  const [scheme = '', value = ''] = headers.authorization?.split(' ') ?? [];
  if (scheme.toLowerCase() === 'bearer') return value;
  const pair = Buffer.from(value, 'base64').toString();
  return scheme.toLowerCase() === 'basic' ? pair.slice(pair.indexOf(':') + 1) : undefined;
}

export class Access {
  constructor(private readonly options: AccessOptions) {}

  get enabled(): boolean {
    return Boolean(this.options.proxy) || ALL_RIGHTS.some((right) => this.options.tokens[right].length > 0);
  }

  rightsOf(request: IncomingMessage): Right[] {
    if (!this.enabled) return ALL_RIGHTS;
    const { tokens, proxy } = this.options;
    const token = tokenOf(request);
    const held = ALL_RIGHTS.filter((right) => token && tokens[right].some((known) => same(known, token)));
    const trusted = proxy?.addresses.includes(request.socket.remoteAddress?.replace(/^::ffff:/, '') ?? '');
    const user = trusted && proxy ? request.headers[proxy.header.toLowerCase()] : undefined;
    if (typeof user === 'string' && user) held.push(proxy?.admins.includes(user) ? 'admin' : 'read');
    return held.includes('admin') ? ALL_RIGHTS : [...new Set(held)];
  }

  sign(grant: Grant): string {
    const claims = Buffer.from(JSON.stringify(grant)).toString('base64url');
    return `${claims}.${this.signatureOf(claims)}`;
  }

  verify(signed: string): Grant {
    const [claims = ''] = signed.split('.', 1);
    if (!same(signed, `${claims}.${this.signatureOf(claims)}`))
      throw new UserError('This share link is not valid. Ask for a new one.', 401);
    const grant = JSON.parse(Buffer.from(claims, 'base64url').toString()) as Grant;
    if (grant.expires < wallClock()) throw new UserError('This share link has expired. Ask for a new one.', 401);
    return grant;
  }

  private signatureOf(claims: string): string {
    return createHmac('sha256', this.options.grantSecret).update(claims).digest('base64url');
  }
}
