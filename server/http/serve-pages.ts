// Serves the client's index.html, with tags added for the page that was asked for, and its script and styles.
import type { Request, RequestHandler } from 'express';
import { ROUTE_SPECS } from '../../shared/api/route-schemas';
import { routeUrl, type UrlParams } from '../../shared/api/routes';
import type { Report } from '../../shared/domain/report';
import { VERDICT_LABELS, formatRange } from '../../shared/format/report-text';
import { appendToHead, loadClientAssets, readIndexHtml } from '../export/client-assets';
import { xmlElement } from '../export/xml';
import type { Services } from './handler-types';
import { authorizeRequest, findPublicOrigin, readPathParam } from './serve-api';

/** The API route that a page requests first. */
type DataRoute = 'overview' | 'fleet';

/** The parameters of a page's URL that also apply to an API route. */
function pickRouteParams(route: DataRoute, search: URLSearchParams): UrlParams {
  const names = [...Object.keys(ROUTE_SPECS[route].query.shape), 'grant'];
  return Object.fromEntries(names.map((name) => [name, search.get(name) ?? undefined]));
}

/** Open Graph tags, from which a chat program shows a link's verdict and picture. */
function renderLinkPreviewTags(report: Report, origin: string, search: URLSearchParams): string {
  const { cluster, findings, verdict, range } = report;
  const finding = findings.find(({ id }) => id === search.get('finding'));
  const imageParams = { cluster: cluster.name, panel: 'summary.png', ...pickRouteParams('overview', search) };
  const properties = {
    'og:type': 'website',
    'og:site_name': 'Flapscope',
    'og:title': `${cluster.name}: ${finding ? finding.kind : VERDICT_LABELS[verdict.level]}`,
    'og:description': `${finding?.summary ?? verdict.headline} (${formatRange(range)})`,
    'og:image': origin + routeUrl('embed', imageParams),
  };
  const tags = Object.entries(properties).map(([property, content]) => xmlElement('meta', { property, content }));
  return tags.join('') + xmlElement('meta', { name: 'twitter:card', content: 'summary_large_image' });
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
  const { report } = await services.evaluator.evaluate(cluster, query);
  return renderLinkPreviewTags(report, findPublicOrigin(services, request), search);
}

/** Anyone gets index.html, which holds no data. The tags do, so they are added only if the caller may use `route`. */
export function servePage(services: Services, route?: DataRoute): RequestHandler {
  return async (request, response) => {
    const tags = route ? await renderHeadTags(services, route, request).catch(() => '') : '';
    response.set('Cache-Control', 'no-store').type('html');
    response.send(appendToHead(await readIndexHtml(), tags));
  };
}

/** Sends from memory in one write, so that the script goes out before a request for data occupies the event loop. */
export function serveAssets(): RequestHandler {
  let assets: ReturnType<typeof loadClientAssets> | undefined;
  return (request, response, next) => {
    assets ??= loadClientAssets();
    const name = readPathParam(request, 'name');
    const asset = assets.get(name);
    if (!asset) return next();
    response.type(name).set('Cache-Control', 'public, max-age=31536000, immutable').vary('Accept-Encoding');
    if (request.acceptsEncodings('gzip')) response.set('Content-Encoding', 'gzip').send(asset.gzipped);
    else response.send(asset.plain);
  };
}
