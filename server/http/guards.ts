// Middleware that keeps other sites from using a visitor's browser against the server.
import type { Request, RequestHandler } from 'express';
import helmet from 'helmet';
import { ROUTES } from '../../shared/api/routes';
import { UserError } from '../../shared/lib/errors';

/** The kubelet calls these by the pod's address. */
const PROBE_PATHS: readonly string[] = [ROUTES.health.path, ROUTES.liveness.path];

export const isLoopback = (host: string): boolean => /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);

export const isEmbedPath = (path: string): boolean => path.startsWith('/embed/');

/** Stops DNS rebinding. On a server without authentication, only the Host header shows that such a page is foreign. */
export function rejectUnknownHosts(allowedHosts: readonly string[] | null): RequestHandler {
  return (request, _response, next) => {
    const host = (request.headers.host ?? '').replace(/:\d+$/, '').toLowerCase();
    if (allowedHosts && !isLoopback(host) && !allowedHosts.includes(host) && !PROBE_PATHS.includes(request.path))
      throw new UserError('This server does not answer to that host name. Start it with --allow-host to add one.', 403);
    next();
  };
}

function isCrossSite({ host, origin, 'sec-fetch-site': site }: Request['headers'], publicUrl?: string): boolean {
  const serverOrigins = [`http://${host}`, `https://${host}`, publicUrl && new URL(publicUrl).origin];
  // Behind a proxy that rewrites Host, only this header from the browser can show that the page is ours.
  if (site === 'same-origin') return false;
  return (site !== undefined && site !== 'none') || (origin !== undefined && !serverOrigins.includes(origin));
}

export function rejectCrossSiteWrites(publicUrl: string | undefined): RequestHandler {
  return ({ method, headers }, _response, next) => {
    if (isCrossSite(headers, publicUrl) && method !== 'GET' && method !== 'HEAD')
      throw new UserError('Requests from other sites may not change anything here.', 403);
    next();
  };
}

/** `frameAncestors` are the sites that may show the response in a frame; without them, no site may. */
function configureHelmet(frameAncestors?: string[]): RequestHandler {
  const directives = {
    defaultSrc: ["'self'"],
    styleSrc: ["'self'", "'unsafe-inline'"],
    imgSrc: ["'self'", 'data:'],
    fontSrc: ["'self'", 'data:'],
    objectSrc: ["'none'"],
    baseUri: ["'none'"],
    formAction: ["'self'"],
    frameAncestors: frameAncestors ?? ["'none'"],
  };
  return helmet({
    contentSecurityPolicy: { useDefaults: false, directives },
    xFrameOptions: frameAncestors ? false : { action: 'deny' },
    crossOriginResourcePolicy: { policy: frameAncestors ? 'cross-origin' : 'same-origin' },
    // Committing a host name to HTTPS for good is its administrator's decision.
    strictTransportSecurity: false,
  });
}

export function setSecurityHeaders(embedOrigins: readonly string[]): RequestHandler {
  const forApp = configureHelmet();
  const forEmbeds = configureHelmet(["'self'", ...embedOrigins]);
  return (request, response, next) => (isEmbedPath(request.path) ? forEmbeds : forApp)(request, response, next);
}
