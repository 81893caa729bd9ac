// Serves the client's index.html, with tags added for the page that was asked for, and its script and styles.
import type { Request, RequestHandler } from 'express';
import { ROUTE_SPECS } from '../../shared/api/route-schemas';
import { routeUrl, type UrlParams } from '../../shared/api/routes';
import { UserError } from '../../shared/lib/errors';
import { appendToHead, loadClientAssets, readIndexHtml } from '../export/client-assets';
import { xmlElement } from '../export/xml';
import { chooseErrorFormat } from './error-responses';
import { isEmbedPath } from './guards';
import type { Services } from './handler-types';
import { authorizeRequest, findPublicOrigin, readPathParam } from './serve-api';

/** The parameters of a page's URL that say what a preview of the link shows. */
const PREVIEW_PARAMS = ['finding', 'incident', 'zoom'];

/** The API route that a page requests first. */
type DataRoute = 'briefOverview' | 'fleet' | 'fleetFinding';

/** The parameters of a page's URL that also apply to an API route. */
function pickRouteParams(route: DataRoute, search: URLSearchParams, moreNames: string[] = []): UrlParams {
  const names = [...Object.keys(ROUTE_SPECS[route].query.shape), 'grant', ...moreNames];
  return Object.fromEntries(names.map((name) => [name, search.get(name) ?? undefined]));
}

async function renderHeadTags(services: Services, route: DataRoute, request: Request): Promise<string> {
  const cluster = readPathParam(request, 'cluster');
  const search = new URL(request.url, 'http://localhost').searchParams;
  const query = await authorizeRequest(services, ROUTE_SPECS[route], request);
  // A browser needs no link preview and should not wait for an analysis. It preloads the data while the script loads.
  if (request.headers['sec-fetch-dest'] === 'document') {
    const href = routeUrl(route, { cluster, ...pickRouteParams(route, search) });
    return xmlElement('link', { rel: 'preload', as: 'fetch', crossorigin: '', href });
  }
  if (!cluster) return '';
  const params = pickRouteParams(route, search, PREVIEW_PARAMS);
  return services.judging.call('renderLinkPreviewTags', cluster, query, findPublicOrigin(services, request), params);
}

/** Anyone gets index.html, which holds no data. The tags do, so they are added only if the caller may use `route`. */
export function servePage(services: Services, route?: DataRoute): RequestHandler {
  return async (request, response) => {
    const tags = route ? await renderHeadTags(services, route, request).catch(() => '') : '';
    response.set('Cache-Control', 'no-store').type('html');
    response.send(appendToHead(await readIndexHtml(), tags));
  };
}

/** A browser gets the app, which says that there is no such page and leads to those that exist. */
export const serveNotFound: RequestHandler = async (request, response) => {
  if (chooseErrorFormat(request) !== 'html' || isEmbedPath(request.path))
    throw new UserError('There is nothing at this address.', 404);
  response.status(404).set('Cache-Control', 'no-store').type('html');
  response.send(await readIndexHtml());
};

/** Sends from memory, and compresses each file only once. If loading them fails, the next request tries again. */
export function serveAssets(): RequestHandler {
  let assets: ReturnType<typeof loadClientAssets> | undefined;
  return async (request, response, next) => {
    assets ??= loadClientAssets().catch((error: unknown) => {
      assets = undefined;
      throw error;
    });
    const name = readPathParam(request, 'name');
    const asset = (await assets).get(name);
    if (!asset) return next();
    response.type(name).set('Cache-Control', 'public, max-age=31536000, immutable').vary('Accept-Encoding');
    if (request.acceptsEncodings('gzip')) response.set('Content-Encoding', 'gzip').send(asset.gzipped);
    else response.send(asset.plain);
  };
}
