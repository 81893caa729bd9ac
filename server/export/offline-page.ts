// The HTML export: one file that holds the client and the API responses that its pages need, and makes no request.
import { pick, union, uniq } from 'es-toolkit';
import {
  GROUPINGS,
  offlineKey,
  type Grouping,
  type OfflineData,
  type RouteName,
  type UrlParams,
} from '../../shared/api/routes';
import { CLUSTER_OPERATORS, parseObjectKey } from '../../shared/domain/object-keys';
import type { WindowReport } from '../evaluate/evaluator';
import { queryCountedWrites } from '../queries/counted-writes';
import { queryObjectView } from '../queries/object-view';
import { queryOperatorView } from '../queries/operator-view';
import { buildOverview } from '../queries/overview';
import { queryWriteGroups } from '../queries/write-groups';
import { queryWriteRates } from '../queries/write-rates';
import { appendToHead, readIndexHtml, readOfflineFile } from './client-assets';
import type { Masker } from './mask';
import { FIELD_ROLES, type Role } from './masking/field-roles';

/** An exported file cannot fetch more detail when it is zoomed, so its charts get more points than usual. */
const CHART_POINTS = 900;
/** How many objects get a page for their findings or writes, and how many of them only for their number of writes. */
const MAX_OBJECTS = 80;
const MAX_BUSIEST_OBJECTS = 40;

type ApiResponse = { route: RouteName; params: UrlParams; body: unknown };

/** An operator has a page of another kind. */
const listObjectPages = (items: { object: string }[]): string[] =>
  items.map(({ object }) => object).filter((object) => parseObjectKey(object).resource !== CLUSTER_OPERATORS);

export async function collectOfflineResponses(windowReport: WindowReport): Promise<ApiResponse[]> {
  const { analysis, window, model, report } = windowReport;
  const responses: ApiResponse[] = [];
  const add = (route: RouteName, params: UrlParams, body: unknown) => responses.push({ route, params, body });
  const overview = buildOverview(windowReport);
  // The file cannot fetch a finding's details later, so it has them all.
  add('briefOverview', {}, { ...overview, live: false });
  for (const heartbeats of [false, true]) {
    const params = { heartbeats: heartbeats ? 'true' : undefined };
    add('rates', params, await queryWriteRates(analysis, window, { heartbeats }, undefined, CHART_POINTS));
    add('countedWrites', params, queryCountedWrites(analysis.model, window, { heartbeats }));
    for (const by of GROUPINGS)
      add('writes', { ...params, by }, await queryWriteGroups(analysis, window, { heartbeats }, by));
  }
  // Objects with findings come first, then the busiest, then those that belong to an operator and were written.
  const objects = listObjectPages(report.findings);
  const busiest = await queryWriteGroups(analysis, window, {}, 'object');
  objects.push(...busiest.rows.slice(0, MAX_BUSIEST_OBJECTS).map(({ key }) => key));
  for (const { name } of model.operators) {
    const view = await queryOperatorView(windowReport, name);
    add('operator', { name }, view);
    objects.push(...view.related.filter(({ writes }) => writes > 0).map(({ object }) => object));
  }
  // The cluster's page links to every member of an incident and to every lane of its charts.
  const linked = listObjectPages([...report.incidents.flatMap(({ members }) => members), ...overview.subjects]);
  if (model.clusterVersion) linked.push(model.clusterVersion.object);
  for (const key of union(linked, uniq(objects).slice(0, MAX_OBJECTS)))
    add('object', { key }, await queryObjectView(windowReport, key));
  return responses;
}

/** What the `key` of a row of the `writes` route is. */
const GROUP_KEY_ROLES: Record<Grouping, Role> = {
  manager: 'writer',
  user: 'user',
  resource: 'resource',
  namespace: 'text',
  object: 'object',
  verb: 'term',
  code: 'fixed',
};

/** Of the parameters, only an operator's name and an object's key are data. The pages ask for them as they are masked. */
export function maskResponse({ route, params, body }: ApiResponse, masker: Masker): ApiResponse {
  const grouping = GROUPINGS.find((by) => by === params.by);
  const roles = grouping && new Map([...FIELD_ROLES, ['rows.key', GROUP_KEY_ROLES[grouping]]]);
  return { route, params: { ...params, ...masker(pick(params, ['name', 'key'])) }, body: masker(body, roles) };
}

export async function renderOfflinePage(cluster: string, responses: ApiResponse[]): Promise<string> {
  const entries = responses.map(({ route, params, body }) => [offlineKey(route, { ...params, cluster }), body]);
  const data: OfflineData = { cluster, answers: Object.fromEntries(entries) };
  const [html, script, style] = await Promise.all([
    readIndexHtml(),
    readOfflineFile('app.js'),
    readOfflineFile('app.css'),
  ]);
  const inlineTags = [
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; font-src data:">`,
    `<style>${style}</style>`,
    // `<` is escaped, because `</script` or `<!--` in the text would change where the element ends.
    `<script type="application/json" id="flapscope-data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>`,
    `<script type="module">${script.replace(/<(?=\/script|!--)/gi, '\\x3c')}</script>`,
  ];
  const withoutLinks = html.replace(/<script type="module"[^>]*><\/script>|<link rel="stylesheet"[^>]*>/g, '');
  return appendToHead(withoutLinks, inlineTags.join('\n'));
}
