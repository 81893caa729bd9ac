// Assembles the Express application: guards, API routes, pages and error responses, in that order.
import compression from 'compression';
import { pick } from 'es-toolkit';
import express, { type Express, type RequestHandler } from 'express';
import type { Logger } from 'pino';
import { sendErrors } from './error-responses';
import { rejectCrossSiteWrites, rejectUnknownHosts, setSecurityHeaders } from './guards';
import type { Handlers, Services } from './handler-types';
import { createIngestHandlers } from './ingest-handlers';
import { createManagementHandlers } from './management-handlers';
import { Metrics } from './metrics';
import { buildOpenApiDocument } from './openapi';
import type { QueryRoute } from './query-handlers';
import { API_ROUTES, serveApiRoute, type ApiRoute } from './serve-api';
import { serveAssets, serveNotFound, servePage } from './serve-pages';

export interface AppOptions {
  /** The names that the Host header may hold besides loopback ones. Null allows any name. */
  allowedHosts: string[] | null;
  /** The sites that may show an embed in a frame. */
  embedOrigins: string[];
  log: Logger;
}

/** Responses are compressed as they are sent, so speed matters more than size. */
const COMPRESSION_LEVEL = 3;

/** Counts and logs each request. Successful reads and webhook batches are so frequent that they are logged as debug. */
function recordRequests(route: ApiRoute, metrics: Metrics, log: Logger): RequestHandler {
  return (request, response, next) => {
    const startMs = performance.now();
    response.on('finish', () => {
      const status = response.statusCode;
      metrics.requests.inc({ route: route.name, code: status });
      const level = status < 400 && (route.method === 'get' || route.name === 'audit') ? 'debug' : 'info';
      const ms = Math.round(performance.now() - startMs);
      log[level]({ method: request.method, path: request.path, status, ms }, 'request');
    });
    next();
  };
}

export function createApp(services: Services, { allowedHosts, embedOrigins, log }: AppOptions): Express {
  const { access, writable, version, temporary, publicUrl } = services;
  const metrics = new Metrics();
  const handlers: Omit<Handlers, QueryRoute> = {
    ...createIngestHandlers(services),
    ...createManagementHandlers(services),
    // This runs no query, so it answers as fast during an import.
    async health({ response }) {
      const damage = writable?.store.db.damage;
      return damage ? void response.status(503).json({ error: damage.message }) : { ok: true };
    },
    // A restart does not mend a store, and would also keep users from the data that can still be read.
    liveness: async () => ({ ok: true }),
    openApi: async ({ response }) => void response.json(buildOpenApiDocument(version)),
    metrics: async ({ response }) =>
      void response.type(metrics.registry.contentType).send(await metrics.render(services)),
    async server({ request }) {
      const rights = access.findRights(request);
      const grantInUse = rights.includes('read') ? undefined : access.findValidGrant(request.query.grant);
      const grant = grantInUse && pick(grantInUse, ['from', 'to', 'expires']);
      const user = access.findUser(request);
      return { version, user, rights, authenticated: access.enabled, readOnly: !writable, temporary, grant };
    },
  };

  const app = express().set('etag', false);
  app.use(setSecurityHeaders(embedOrigins), rejectUnknownHosts(allowedHosts), rejectCrossSiteWrites(publicUrl));
  app.use(compression({ level: COMPRESSION_LEVEL }));
  for (const route of API_ROUTES)
    app[route.method](route.path, recordRequests(route, metrics, log), serveApiRoute(services, route, handlers));
  app.get('/assets/:name', serveAssets());
  app.get(['/', '/compare', '/fleet/known-issues', '/fleet/search'], servePage(services));
  app.get('/fleet', servePage(services, 'fleet'));
  app.get('/fleet/finding', servePage(services, 'fleetFinding'));
  app.get('/clusters/:cluster/incidents/:id', servePage(services));
  app.get('/clusters/:cluster{/*rest}', servePage(services, 'briefOverview'));
  return app.use(serveNotFound, sendErrors(log));
}
