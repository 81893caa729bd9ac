// Keeps other sites from using a visitor's browser against the server.
import type { RequestHandler } from 'express';
import helmet from 'helmet';
import { UserError } from '../../shared/lib/errors';

export const isLoopback = (host: string): boolean => /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);

/** Without credentials, only the name in the Host header tells a page that has rebound its own name to this address. */
export function ownHostOnly(allowed: readonly string[] | null): RequestHandler {
  return (request, _response, next) => {
    const host = (request.headers.host ?? '').replace(/:\d+$/, '').toLowerCase();
    if (allowed && !isLoopback(host) && !allowed.includes(host) && request.path !== '/healthz') {
      throw new UserError('This server does not answer to that host name. Start it with --allow-host to add one.', 403);
    }
    next();
  };
}

export function sameSiteWrites(publicUrl: string | undefined): RequestHandler {
  return ({ method, headers }, _response, next) => {
    const site = headers['sec-fetch-site'];
    const own = [`http://${headers.host}`, `https://${headers.host}`, publicUrl && new URL(publicUrl).origin];
    // Behind a proxy that rewrites Host, only the browser's own word can say that the page is ours.
    const foreign =
      site === 'same-origin'
        ? false
        : (site !== undefined && site !== 'none') || (headers.origin !== undefined && !own.includes(headers.origin));
    if (foreign && method !== 'GET' && method !== 'HEAD')
      throw new UserError('Requests from other sites may not change anything here.', 403);
    next();
  };
}

export function securityHeaders(embedOrigins: readonly string[]): RequestHandler {
  const headers = (framers: string[] | null): RequestHandler =>
    helmet({
      contentSecurityPolicy: {
        useDefaults: false,
        directives: {
          defaultSrc: ["'self'"],
          styleSrc: ["'self'", "'unsafe-inline'"],
          imgSrc: ["'self'", 'data:'],
          fontSrc: ["'self'", 'data:'],
          objectSrc: ["'none'"],
          baseUri: ["'none'"],
          formAction: ["'self'"],
          frameAncestors: framers ?? ["'none'"],
        },
      },
      xFrameOptions: framers ? false : { action: 'deny' },
      crossOriginResourcePolicy: { policy: framers ? 'cross-origin' : 'same-origin' },
      // Whether a host is for ever HTTPS is for whoever runs it to say.
      strictTransportSecurity: false,
    });
  const [app, embed] = [headers(null), headers(["'self'", ...embedOrigins])];
  return (request, response, next) => (request.path.startsWith('/embed/') ? embed : app)(request, response, next);
}
