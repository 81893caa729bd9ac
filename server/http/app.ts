// Lets a request in, checks it, hands it to its handler, and turns any failure into an answer.
import compression from 'compression';
import express, { type ErrorRequestHandler, type Express, type Request, type RequestHandler } from 'express';
import type { Logger } from 'pino';
import { z } from 'zod';
import { ROUTE_SPECS, type RouteSpec } from '../../shared/api/route-schemas';
import { ROUTES, type RouteName } from '../../shared/api/routes';
import { UserError, errorMessage } from '../../shared/lib/errors';
import type { WindowQuery } from '../evaluate/evaluator';
import { loadClientAssets, readIndexHtml } from '../export/client-assets';
import { requestCancellation } from '../lake/request-cancellation';
import { originOf, type Call, type Handlers, type Services } from './call';
import { changeHandlers } from './changes';
import { ownHostOnly, sameSiteWrites, securityHeaders } from './guards';
import { preloadTag, unfurlTags } from './head';
import { Metrics } from './metrics';
import { openApiDocument } from './openapi';
import { readHandlers } from './reads';
import { receiveBytes } from './uploads';

export interface AppOptions {
  /** Null: any name. */
  allowedHosts: string[] | null;
  embedOrigins: string[];
  log: Logger;
}

const LARGEST_JSON = 1 << 20;

function checked<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new UserError(
    result.error.issues.map(({ path, message }) => `${path.join('.') || 'body'}: ${message}`).join('; '),
  );
}

const paramOf = (request: Request, name: string): string => String(request.params[name] ?? '');

/** The checked query, if the caller may make this call. A grant narrows its window. */
async function admit({ access, workspace }: Services, route: RouteSpec, request: Request): Promise<object> {
  const rights = access.rightsOf(request);
  if (route.right === 'none' || rights.includes(route.right)) return checked(route.query, request.query);
  const { grant: signed } = request.query;
  if (typeof signed !== 'string')
    throw rights.length > 0
      ? new UserError(`This needs the ${route.right} right.`, 403)
      : new UserError('This needs a token.', 401);
  const grant = access.verify(signed);
  const cluster = route.grantable && (await workspace.store.findCluster(paramOf(request, 'cluster')));
  if (!cluster || cluster.key !== grant.cluster || cluster.created !== grant.created)
    throw new UserError('This share link only shows one cluster, read-only.', 403);
  const query: WindowQuery = checked(route.query, request.query);
  const [from, to] = [Math.max(query.from ?? 0, grant.from), Math.min(query.to ?? Infinity, grant.to)];
  if (from > to) throw new UserError('This share link does not cover that time.', 403);
  return { ...query, from, to };
}

function serve(
  services: Services,
  route: RouteSpec,
  handler: (call: Call<RouteName>) => Promise<unknown>,
): RequestHandler {
  return async (request, response) => {
    const query = await admit(services, route, request);
    const json = async (): Promise<unknown> =>
      new Response(String(await receiveBytes(request, LARGEST_JSON))).json().catch(() => undefined);
    const body = route.body instanceof z.ZodType ? checked(route.body, await json()) : undefined;
    const givenUp = new AbortController();
    response
      .set('Cache-Control', 'no-store')
      .on('close', () => response.writableFinished || givenUp.abort(new UserError('The request was cancelled.', 499)));
    const param = (name: string): string => paramOf(request, name);
    const call = {
      cluster: param('cluster'),
      param,
      query,
      body,
      request,
      response,
      signal: givenUp.signal,
    } as Call<RouteName>;
    const answer = await requestCancellation.run(givenUp.signal, () => handler(call));
    if (answer !== undefined) response.json(answer);
  };
}

/** The app's shell holds no data. Its tags do, so they are there only for a caller who could read the report. */
function servePage(services: Services, name?: 'overview' | 'fleet'): RequestHandler {
  const headFor = async (request: Request): Promise<string> => {
    if (!name) return '';
    const [cluster, search] = [paramOf(request, 'cluster'), new URL(request.url, 'http://localhost').searchParams];
    const query = await admit(services, ROUTE_SPECS[name], request);
    // A browser needs no tags and should not wait for an analysis. It fetches the data while its script loads.
    if (request.headers['sec-fetch-dest'] === 'document') return preloadTag(name, cluster, search);
    if (!cluster) return '';
    return unfurlTags((await services.workspace.evaluate(cluster, query)).report, originOf(services, request), search);
  };
  return async (request, response) => {
    const head = await headFor(request).catch(() => '');
    response
      .set('Cache-Control', 'no-store')
      .type('html')
      .send((await readIndexHtml()).replace('</head>', () => `${head}</head>`));
  };
}

/** From memory and in one write, so that the script is on its way before the page's data takes the event loop. */
function serveAsset(): RequestHandler {
  let assets: ReturnType<typeof loadClientAssets> | undefined;
  return (request, response, next) => {
    const name = paramOf(request, 'name');
    const asset = (assets ??= loadClientAssets()).get(name);
    if (!asset) return next();
    response.type(name).set('Cache-Control', 'public, max-age=31536000, immutable').vary('Accept-Encoding');
    if (request.acceptsEncodings('gzip')) response.set('Content-Encoding', 'gzip').send(asset.gzipped);
    else response.send(asset.plain);
  };
}

function answerFailure(log: Logger): ErrorRequestHandler {
  return (error: unknown, request, response, _next) => {
    const full = /ENOSPC|EFBIG|EDQUOT|No space left|not enough space|File too large|quota exceeded/i.test(
      errorMessage(error),
    );
    const status = error instanceof UserError ? error.status : error instanceof URIError ? 400 : full ? 507 : 500;
    // The query may hold a grant, so only the path is logged.
    if (status >= 500 && !request.readableAborted) log.error({ err: error, path: request.path }, 'request failed');
    const message =
      error instanceof UserError || status === 400
        ? errorMessage(error)
        : full
          ? 'The disk is full. Make room and send this again; nothing is counted twice.'
          : 'Flapscope failed. Its log has the cause.';
    // A streamed answer has begun with 200; its last line tells.
    if (response.headersSent) return void response.end(`${JSON.stringify({ error: message })}\n`);
    if (status === 401) response.set('WWW-Authenticate', 'Bearer');
    if (status === 429) response.set('Retry-After', '1');
    request.resume();
    response.status(status).json({ error: message });
  };
}

export function createApp(services: Services, { allowedHosts, embedOrigins, log }: AppOptions): Express {
  const { workspace, owned, access, version, temporary } = services;
  const metrics = new Metrics();
  const handlers: Handlers = {
    ...readHandlers(services),
    ...changeHandlers(services),
    health: async () => ({ ok: true }),
    openApi: async ({ response }) => void response.json(openApiDocument(version)),
    server: async ({ request }) => ({
      version,
      rights: access.rightsOf(request),
      authenticated: access.enabled,
      readOnly: !owned,
      temporary,
    }),
    metrics: async ({ response }) =>
      void response.type(metrics.registry.contentType).send(await metrics.render(workspace, owned?.inbox ?? null)),
  };

  const app = express().set('etag', false);
  app.use(
    securityHeaders(embedOrigins),
    ownHostOnly(allowedHosts),
    sameSiteWrites(services.publicUrl),
    compression({ level: 3 }),
  );
  for (const name of Object.keys(ROUTES) as RouteName[]) {
    const route = { ...ROUTES[name], ...ROUTE_SPECS[name] };
    const observe: RequestHandler = (request, response, next) => {
      const began = performance.now();
      response.on('finish', () => {
        metrics.requests.inc({ route: name, code: response.statusCode });
        const routine = response.statusCode < 400 && (route.method === 'get' || name === 'audit');
        log[routine ? 'debug' : 'info'](
          {
            method: request.method,
            path: request.path,
            status: response.statusCode,
            ms: Math.round(performance.now() - began),
          },
          'request',
        );
      });
      next();
    };
    app[route.method](
      route.path,
      observe,
      serve(services, route, handlers[name as RouteName] as (call: Call<RouteName>) => Promise<unknown>),
    );
  }
  app.get('/assets/:name', serveAsset());
  app.get(['/', '/compare'], servePage(services));
  app.get('/fleet', servePage(services, 'fleet'));
  app.get('/clusters/:cluster{/*rest}', servePage(services, 'overview'));
  app.use(() => {
    throw new UserError('There is nothing at this address.', 404);
  });
  return app.use(answerFailure(log));
}
