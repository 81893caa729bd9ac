// Every route, once. The server's handlers, the client's calls and the OpenAPI document are all made from this table.
import { z } from 'zod';
import { labelsSchema, reportSchema } from './report';
import { parseDuration, parseTime } from './time';
import * as views from './views';

export const GROUPINGS = ['manager', 'user', 'resource', 'namespace', 'object'] as const;
export const PANELS = ['summary', 'conditions', 'versions', 'writes'] as const;
const REPORT_FORMATS = ['text', 'json', 'markdown', 'junit', 'html'] as const;
export const SORTS = ['key', 'writes', 'conflicts', 'noOps', 'latency', 'slowest'] as const;

export type Grouping = (typeof GROUPINGS)[number];
export type Panel = (typeof PANELS)[number];
export type ReportFormat = (typeof REPORT_FORMATS)[number];
export type WriteFilter = Partial<Record<Grouping, string>> & { heartbeats?: boolean };
export type Right = 'read' | 'ingest' | 'admin';

const blankless = <S extends z.ZodType>(schema: S) =>
  z.preprocess((value) => (value === '' ? undefined : value), schema.optional());
const parsed = (parse: (text: string) => number | null, expected: string) =>
  blankless(
    z
      .string()
      .transform((text, context) => parse(text) ?? (context.addIssue(`expected ${expected}`), z.NEVER))
      .describe(expected),
  );
const time = parsed(parseTime, 'an RFC 3339 time such as 2025-03-04T10:00:00Z');
const duration = parsed(parseDuration, 'a duration such as 30m, 6h or 7d');
const flag = z.stringbool().optional();
const text = z.string().max(2000).optional();

const window = z.object({ from: time, to: time, last: duration });
const filter = { manager: text, user: text, resource: text, namespace: text, object: text, heartbeats: flag };
const picture = window.extend({
  ...filter,
  theme: z.enum(['light', 'dark', 'auto']).optional(),
  operators: text,
  zoom: text,
});
const fleetQuery = z.object({ labels: text, base: text, sample: text, to: time });
const none = z.object({});

export interface Route {
  method: 'get' | 'post' | 'patch' | 'delete';
  path: string;
  summary: string;
  right: Right | 'none';
  /** A share link's grant opens it, for the grant's cluster and window. */
  grantable?: true;
  query: z.ZodType<object>;
  /** A schema for JSON, or the media types of a raw body. */
  body?: z.ZodType | string[];
  /** A schema for JSON, or a media type. */
  response: z.ZodType | string;
}

const CLUSTER = '/api/v1/clusters/:cluster';
const view = { method: 'get', right: 'read', grantable: true } as const;
const done = z.object({ ok: z.literal(true) });

export const ROUTES = {
  health: {
    method: 'get',
    path: '/healthz',
    summary: 'Whether the server takes requests',
    right: 'none',
    query: none,
    response: done,
  },
  openApi: {
    method: 'get',
    path: '/api/v1/openapi.json',
    summary: 'This document',
    right: 'none',
    query: none,
    response: 'application/json',
  },
  server: {
    method: 'get',
    path: '/api/v1/server',
    summary: 'What this server and this caller can do',
    right: 'none',
    query: none,
    response: views.serverInfoSchema,
  },
  metrics: {
    method: 'get',
    path: '/metrics',
    summary: 'Prometheus metrics',
    right: 'read',
    query: none,
    response: 'text/plain',
  },
  clusters: {
    method: 'get',
    path: '/api/v1/clusters',
    summary: 'All clusters, each with its verdict',
    right: 'read',
    query: none,
    response: z.array(views.clusterSummarySchema),
  },
  report: {
    ...view,
    path: `${CLUSTER}/report`,
    summary: 'The report; all the data by default',
    query: window.extend({ format: z.enum(REPORT_FORMATS).optional(), mask: flag }),
    response: reportSchema,
  },
  overview: {
    ...view,
    path: `${CLUSTER}/overview`,
    summary: 'The report with its timelines',
    query: window,
    response: views.overviewSchema,
  },
  rates: {
    ...view,
    path: `${CLUSTER}/rates`,
    summary: 'Writes over time, by manager',
    query: window.extend({ ...filter, top: z.coerce.number().int().min(1).max(20).optional() }),
    response: views.ratesSchema,
  },
  writes: {
    ...view,
    path: `${CLUSTER}/writes`,
    summary: 'Writes in groups',
    query: window.extend({ ...filter, by: z.enum(GROUPINGS).optional(), sort: z.enum(SORTS).optional() }),
    response: views.writeGroupsSchema,
  },
  operator: {
    ...view,
    path: `${CLUSTER}/operators/:name`,
    summary: "An operator's objects, events and nearby writes",
    query: window,
    response: views.operatorViewSchema,
  },
  object: {
    ...view,
    path: `${CLUSTER}/object`,
    summary: "An object's writes, changes and owners",
    query: window.extend({ key: z.string().max(1000) }),
    response: views.objectViewSchema,
  },
  compare: {
    method: 'get',
    path: '/api/v1/compare',
    summary: 'Two clusters, or two windows of one',
    right: 'read',
    query: z.object({
      before: z.string(),
      after: z.string(),
      beforeFrom: time,
      beforeTo: time,
      afterFrom: time,
      afterTo: time,
    }),
    response: views.comparisonSchema,
  },
  fleet: {
    method: 'get',
    path: '/api/v1/fleet',
    summary: 'Findings across runs; `base` and `sample` are label sets to test against each other',
    right: 'read',
    query: fleetQuery,
    response: views.fleetSchema,
  },
  import: {
    method: 'post',
    path: `${CLUSTER}/imports`,
    summary:
      'Imports files, and creates the cluster. With "Accept: application/x-ndjson" progress is streamed before the result',
    right: 'ingest',
    query: z.object({ name: text, label: z.union([z.string(), z.array(z.string())]).optional(), at: time }),
    body: ['multipart/form-data', 'application/octet-stream'],
    response: views.importResultSchema,
  },
  audit: {
    method: 'post',
    path: `${CLUSTER}/audit`,
    summary: 'The audit webhook: an EventList or JSON lines. 2xx only once it is durable; 429 under overload',
    right: 'ingest',
    query: none,
    body: ['application/json'],
    response: z.object({ records: z.number() }),
  },
  demo: {
    method: 'post',
    path: '/api/v1/demo',
    summary: 'Adds the demo clusters',
    right: 'ingest',
    query: none,
    response: z.object({ cluster: z.string() }),
  },
  pin: {
    method: 'post',
    path: `${CLUSTER}/pins`,
    summary: 'Pins a note to a moment, or spares a window from retention',
    right: 'read',
    query: none,
    body: z.object({ from: time, to: time, at: time, text: z.string().max(280).default('') }),
    response: views.pinSchema,
  },
  grant: {
    method: 'post',
    path: `${CLUSTER}/grants`,
    summary: 'Signs a read-only grant for one window',
    right: 'read',
    query: none,
    body: z.object({ from: time, to: time, expiresIn: duration }),
    response: z.object({ grant: z.string(), expires: z.string() }),
  },
  unpin: {
    method: 'delete',
    path: `${CLUSTER}/pins/:id`,
    summary: 'Removes a pin',
    right: 'admin',
    query: none,
    response: done,
  },
  update: {
    method: 'patch',
    path: CLUSTER,
    summary: 'Renames a cluster or replaces its labels',
    right: 'admin',
    query: none,
    body: z.object({ name: z.string().optional(), labels: labelsSchema.optional() }),
    response: done,
  },
  delete: {
    method: 'delete',
    path: CLUSTER,
    summary: 'Deletes a cluster',
    right: 'admin',
    query: none,
    response: done,
  },
  backup: {
    method: 'get',
    path: '/api/v1/backup',
    summary: 'A consistent copy of the store',
    right: 'admin',
    query: none,
    response: 'application/octet-stream',
  },
  restore: {
    method: 'post',
    path: '/api/v1/restore',
    summary: 'Replaces the store by a backup',
    right: 'admin',
    query: none,
    body: ['application/octet-stream'],
    response: done,
  },
  embed: {
    ...view,
    path: '/embed/clusters/:cluster/:panel',
    summary: 'summary, conditions, versions or writes, for an iframe; with .svg or .png, a picture',
    query: picture,
    response: 'text/html',
  },
  embedFleet: {
    method: 'get',
    path: '/embed/fleet{.:format}',
    summary: 'The fleet table, for an iframe; with .svg or .png, a picture',
    right: 'read',
    query: fleetQuery.extend({ theme: picture.shape.theme }),
    response: 'text/html',
  },
} as const satisfies Record<string, Route>;

export type Routes = typeof ROUTES;
export type RouteName = keyof Routes;
export type Answer<N extends RouteName> = Routes[N]['response'] extends z.ZodType
  ? z.output<Routes[N]['response']>
  : never;
export type Params = Record<string, string | undefined>;

/** Fills the path from `params`; the rest of them go into the query. */
export function urlOf(name: RouteName, params: Params = {}): string {
  const { path } = ROUTES[name];
  const rest = Object.entries(params).flatMap(([key, value]) =>
    value && !path.includes(`/:${key}`) ? [[key, value]] : [],
  );
  const query = new URLSearchParams(rest);
  query.sort();
  return (
    path.replace(/:(\w+)/g, (_, key: string) => encodeURIComponent(params[key] ?? '')) +
    (rest.length > 0 ? `?${query}` : '')
  );
}

/** An exported file has one answer per view: for its whole window, in one order. */
export const offlineKey = (name: RouteName, params: Params): string =>
  urlOf(name, { ...params, from: undefined, to: undefined, last: undefined, sort: undefined, grant: undefined });

export interface OfflineData {
  cluster: string;
  answers: Record<string, unknown>;
}
