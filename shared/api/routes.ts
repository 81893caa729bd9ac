// The address of every route, and the values that its parameters take. The schemas are in route-schemas.ts, so that the
// pages can build URLs without loading them.

import { omit } from 'es-toolkit';

/** What writes can be grouped by. Each is also the name of a URL parameter that filters writes. */
export const GROUPINGS = ['manager', 'user', 'resource', 'namespace', 'object', 'verb', 'code'] as const;
export const WRITE_FILTER_PARAMS = [...GROUPINGS, 'heartbeats'] as const;
/** Every URL parameter that changes which operators or writes a panel shows. */
export const FILTER_PARAMS = ['operators', ...WRITE_FILTER_PARAMS] as const;
export const PANELS = ['summary', 'conditions', 'versions', 'writes'] as const;
export const REPORT_FORMATS = ['text', 'json', 'markdown', 'junit', 'html'] as const;
export const SORT_KEYS = ['key', 'writes', 'conflicts', 'refused', 'noOps', 'latency', 'slowest'] as const;

export type Grouping = (typeof GROUPINGS)[number];
export type PanelName = (typeof PANELS)[number];
export type ReportFormat = (typeof REPORT_FORMATS)[number];
export type SortKey = (typeof SORT_KEYS)[number];
/** Each text is a name filter, such as `kube-*, !kube-proxy`. Heartbeats are left out unless they are asked for. */
export type WriteFilter = Partial<Record<Grouping, string>> & { heartbeats?: boolean };
export type Right = 'read' | 'ingest' | 'admin';

const CLUSTER_PATH = '/api/v1/clusters/:cluster';

export const ROUTES = {
  health: { method: 'get', path: '/healthz' },
  liveness: { method: 'get', path: '/livez' },
  openApi: { method: 'get', path: '/api/v1/openapi.json' },
  server: { method: 'get', path: '/api/v1/server' },
  metrics: { method: 'get', path: '/metrics' },
  clusters: { method: 'get', path: '/api/v1/clusters' },
  report: { method: 'get', path: `${CLUSTER_PATH}/report` },
  overview: { method: 'get', path: `${CLUSTER_PATH}/overview` },
  briefOverview: { method: 'get', path: `${CLUSTER_PATH}/overview/brief` },
  finding: { method: 'get', path: `${CLUSTER_PATH}/findings/:id` },
  trackedIncident: { method: 'get', path: `${CLUSTER_PATH}/incidents/:id` },
  rates: { method: 'get', path: `${CLUSTER_PATH}/rates` },
  writes: { method: 'get', path: `${CLUSTER_PATH}/writes` },
  countedWrites: { method: 'get', path: `${CLUSTER_PATH}/counted-writes` },
  operator: { method: 'get', path: `${CLUSTER_PATH}/operators/:name` },
  object: { method: 'get', path: `${CLUSTER_PATH}/object` },
  search: { method: 'get', path: `${CLUSTER_PATH}/search` },
  captures: { method: 'get', path: `${CLUSTER_PATH}/captures` },
  compare: { method: 'get', path: '/api/v1/compare' },
  fleet: { method: 'get', path: '/api/v1/fleet' },
  fleetFinding: { method: 'get', path: '/api/v1/fleet/finding' },
  fleetSearch: { method: 'get', path: '/api/v1/fleet/search' },
  import: { method: 'post', path: `${CLUSTER_PATH}/imports` },
  importState: { method: 'get', path: '/api/v1/imports/:id' },
  cancelImport: { method: 'delete', path: '/api/v1/imports/:id' },
  audit: { method: 'post', path: `${CLUSTER_PATH}/audit` },
  demo: { method: 'post', path: '/api/v1/demo' },
  pin: { method: 'post', path: `${CLUSTER_PATH}/pins` },
  grant: { method: 'post', path: `${CLUSTER_PATH}/grants` },
  unpin: { method: 'delete', path: `${CLUSTER_PATH}/pins/:id` },
  setCaptureTime: { method: 'patch', path: `${CLUSTER_PATH}/captures/:id` },
  removeCapture: { method: 'delete', path: `${CLUSTER_PATH}/captures/:id` },
  knownIssues: { method: 'get', path: '/api/v1/known-issues' },
  knownIssuesFile: { method: 'get', path: '/api/v1/known-issues.yaml' },
  addKnownIssue: { method: 'post', path: '/api/v1/known-issues' },
  removeKnownIssue: { method: 'delete', path: '/api/v1/known-issues/:id' },
  update: { method: 'patch', path: CLUSTER_PATH },
  delete: { method: 'delete', path: CLUSTER_PATH },
  backup: { method: 'get', path: '/api/v1/backup' },
  restore: { method: 'post', path: '/api/v1/restore' },
  embed: { method: 'get', path: '/embed/clusters/:cluster/:panel' },
  embedFleet: { method: 'get', path: '/embed/fleet{.:format}' },
  embedFleetFinding: { method: 'get', path: '/embed/fleet/finding{.:format}' },
} as const;

export type RouteName = keyof typeof ROUTES;
export type UrlParams = Record<string, string | undefined>;

/** Puts each parameter into the path if the route names it there, and otherwise into the query, in sorted order. */
export function routeUrl(name: RouteName, params: UrlParams = {}): string {
  const { path } = ROUTES[name];
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(params)) if (value && !path.includes(`/:${key}`)) query.set(key, value);
  query.sort();
  const filledPath = path.replace(/:(\w+)/g, (_, key: string) => encodeURIComponent(params[key] ?? ''));
  return query.toString() ? `${filledPath}?${query}` : filledPath;
}

/** The API responses inside an exported HTML file, each under its `offlineKey`. */
export interface OfflineData {
  cluster: string;
  answers: Record<string, unknown>;
}

/** An exported file holds one response per view, so the window, the sort order and the grant are not in the key. */
export const offlineKey = (name: RouteName, params: UrlParams): string =>
  routeUrl(name, omit(params, ['from', 'to', 'last', 'revision', 'sort', 'grant']));
