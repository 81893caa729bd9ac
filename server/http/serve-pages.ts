// Serves the client's index.html, with tags added for the page that was asked for, and its script and styles.
import { compact } from 'es-toolkit';
import type { Request, RequestHandler } from 'express';
import { ROUTE_SPECS } from '../../shared/api/route-schemas';
import { routeUrl, type UrlParams } from '../../shared/api/routes';
import type { Report } from '../../shared/domain/report';
import { formatIncidentState } from '../../shared/format/incident-text';
import { VERDICT_LABELS, formatDamage, formatRange } from '../../shared/format/report-text';
import { formatCount, truncate } from '../../shared/format/values';
import { UserError } from '../../shared/lib/errors';
import { appendToHead, loadClientAssets, readIndexHtml } from '../export/client-assets';
import { xmlElement } from '../export/xml';
import { chooseErrorFormat } from './error-responses';
import { isEmbedPath } from './guards';
import type { Services } from './handler-types';
import { authorizeRequest, findPublicOrigin, readPathParam } from './serve-api';

const MAX_MESSAGE_LENGTH = 200;

/** The API route that a page requests first. */
type DataRoute = 'briefOverview' | 'fleet';

/** The parameters of a page's URL that also apply to an API route. */
function pickRouteParams(route: DataRoute, search: URLSearchParams): UrlParams {
  const names = [...Object.keys(ROUTE_SPECS[route].query.shape), 'grant'];
  return Object.fromEntries(names.map((name) => [name, search.get(name) ?? undefined]));
}

/** Describes the incident that a link names, or else the first one. Without any, it gives the verdict. */
function describeIncident({ incidents, verdict, signals }: Report, incident = incidents[0]) {
  if (!incident) return { title: VERDICT_LABELS[verdict.level], description: verdict.headline };
  const message =
    incident.message && `${incident.message.subject} says: ${truncate(incident.message.text, MAX_MESSAGE_LENGTH)}`;
  const state = `${VERDICT_LABELS[incident.severity]}, ${formatIncidentState(incident)}.`;
  const others = incidents.length > 1 && `The cluster has ${formatCount(incidents.length - 1, 'other incident')}.`;
  return {
    title: incident.title,
    description: compact([formatDamage(signals), state, others, message ?? `Start at ${incident.start}.`]).join(' '),
  };
}

/** Open Graph tags, from which a chat program shows a link's verdict and picture. */
function renderLinkPreviewTags(report: Report, origin: string, search: URLSearchParams): string {
  const { cluster, findings, incidents, range } = report;
  const finding = findings.find(({ id }) => id === search.get('finding'));
  const linked = incidents.find((incident) =>
    finding ? incident.findings.includes(finding.id) : incident.id === search.get('incident'),
  );
  const imageParams = {
    cluster: cluster.name,
    panel: 'summary.png',
    incident: linked === incidents[0] ? undefined : linked?.id,
    zoom: search.get('zoom') ?? undefined,
    ...pickRouteParams('briefOverview', search),
  };
  const { title, description } = finding
    ? { title: finding.kind, description: finding.summary }
    : describeIncident(report, linked);
  const properties = {
    'og:type': 'website',
    'og:site_name': 'Flapscope',
    'og:title': `${cluster.name}: ${title}`,
    'og:description': `${description} (${formatRange(range)})`,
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

/** A browser gets the app, which says that there is no such page and leads to those that exist. */
export const serveNotFound: RequestHandler = async (request, response) => {
  if (chooseErrorFormat(request) !== 'html' || isEmbedPath(request.path))
    throw new UserError('There is nothing at this address.', 404);
  response.status(404).set('Cache-Control', 'no-store').type('html');
  response.send(await readIndexHtml());
};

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
