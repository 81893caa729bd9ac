// What each route takes and gives, and who may call it. The server's checks and the OpenAPI document are made from this.
import { z } from 'zod';
import { labelsSchema, reportSchema } from '../domain/report';
import { parseDuration, parseTime } from '../lib/time';
import * as responses from './responses';
import { GROUPINGS, REPORT_FORMATS, SORT_KEYS, type Grouping, type Right, type RouteName } from './routes';

export interface RouteSpec {
  summary: string;
  right: Right | 'none';
  /** A share link's signed grant is enough to call it, for the cluster and window that the grant names. */
  grantable?: true;
  query: z.ZodType<object>;
  /** A schema for JSON, or the media types of a raw body. */
  body?: z.ZodType | string[];
  /** A schema for JSON, or a media type. */
  response: z.ZodType | string;
}

/** An optional parameter that `parse` turns into a number. An empty value counts as absent. */
function parsedParam(parse: (text: string) => number | null, expected: string) {
  const parsed = z
    .string()
    .transform((text, context) => parse(text) ?? (context.addIssue(`expected ${expected}`), z.NEVER))
    .describe(expected);
  return z.preprocess((value) => (value === '' ? undefined : value), parsed.optional());
}

const timeParam = parsedParam(parseTime, 'an RFC 3339 time such as 2025-03-04T10:00:00Z');
const durationParam = parsedParam(parseDuration, 'a duration such as 30m, 6h or 7d');
const flagParam = z.stringbool().optional();
const textParam = z.string().max(2000).optional();
const nameFilterFields = Object.fromEntries(GROUPINGS.map((name) => [name, textParam]));
const writeFilterFields = { ...(nameFilterFields as Record<Grouping, typeof textParam>), heartbeats: flagParam };

const noQuery = z.object({});
const windowQuery = z.object({ from: timeParam, to: timeParam, last: durationParam });
const panelQuery = windowQuery.extend({
  ...writeFilterFields,
  theme: z.enum(['light', 'dark', 'auto']).optional(),
  operators: textParam,
  zoom: textParam,
});
const fleetQuery = z.object({ labels: textParam, base: textParam, sample: textParam, to: timeParam });
const okResponse = z.object({ ok: z.literal(true) });
/** The access rule of a route that only shows one cluster. */
const clusterView = { right: 'read', grantable: true } as const;

export const ROUTE_SPECS = {
  health: { summary: 'Whether the server takes requests', right: 'none', query: noQuery, response: okResponse },
  openApi: { summary: 'This document', right: 'none', query: noQuery, response: 'application/json' },
  server: {
    summary: 'What this server and this caller can do',
    right: 'none',
    query: noQuery,
    response: responses.serverInfoSchema,
  },
  metrics: { summary: 'Prometheus metrics', right: 'read', query: noQuery, response: 'text/plain' },
  clusters: {
    summary: 'All clusters, each with its verdict',
    right: 'read',
    query: noQuery,
    response: z.array(responses.clusterSummarySchema),
  },
  report: {
    ...clusterView,
    summary: 'The report; all the data by default',
    query: windowQuery.extend({ format: z.enum(REPORT_FORMATS).optional(), mask: flagParam }),
    response: reportSchema,
  },
  overview: {
    ...clusterView,
    summary: 'The report with its timelines',
    query: windowQuery,
    response: responses.overviewSchema,
  },
  rates: {
    ...clusterView,
    summary: 'Writes over time, by manager',
    query: windowQuery.extend({ ...writeFilterFields, top: z.coerce.number().int().min(1).max(20).optional() }),
    response: responses.ratesSchema,
  },
  writes: {
    ...clusterView,
    summary: 'Writes in groups',
    query: windowQuery.extend({
      ...writeFilterFields,
      by: z.enum(GROUPINGS).optional(),
      sort: z.enum(SORT_KEYS).optional(),
    }),
    response: responses.writeGroupsSchema,
  },
  operator: {
    ...clusterView,
    summary: "An operator's objects, events and nearby writes",
    query: windowQuery,
    response: responses.operatorViewSchema,
  },
  object: {
    ...clusterView,
    summary: "An object's writes, changes and owners",
    query: windowQuery.extend({ key: z.string().max(1000) }),
    response: responses.objectViewSchema,
  },
  compare: {
    summary: 'Two clusters, or two windows of one',
    right: 'read',
    query: z.object({
      before: z.string(),
      after: z.string(),
      beforeFrom: timeParam,
      beforeTo: timeParam,
      afterFrom: timeParam,
      afterTo: timeParam,
    }),
    response: responses.comparisonSchema,
  },
  fleet: {
    summary: 'Findings across runs; `base` and `sample` are label sets to test against each other',
    right: 'read',
    query: fleetQuery,
    response: responses.fleetSchema,
  },
  import: {
    summary:
      'Imports files, and creates the cluster. With "Accept: application/x-ndjson" progress is streamed before the result',
    right: 'ingest',
    query: z.object({ name: textParam, label: z.union([z.string(), z.array(z.string())]).optional(), at: timeParam }),
    body: ['multipart/form-data', 'application/octet-stream'],
    response: responses.importResultSchema,
  },
  audit: {
    summary: 'The audit webhook: an EventList or JSON lines. 2xx only once it is durable; 429 under overload',
    right: 'ingest',
    query: noQuery,
    body: ['application/json'],
    response: z.object({ records: z.number() }),
  },
  demo: {
    summary: 'Adds the demo clusters',
    right: 'ingest',
    query: noQuery,
    response: z.object({ cluster: z.string() }),
  },
  pin: {
    summary: 'Pins a note to a moment, or spares a window from retention',
    right: 'read',
    query: noQuery,
    body: z.object({ from: timeParam, to: timeParam, at: timeParam, text: z.string().max(280).default('') }),
    response: responses.pinSchema,
  },
  grant: {
    summary: 'Signs a read-only grant for one window',
    right: 'read',
    query: noQuery,
    body: z.object({ from: timeParam, to: timeParam, expiresIn: durationParam }),
    response: z.object({ grant: z.string(), expires: z.string() }),
  },
  unpin: { summary: 'Removes a pin', right: 'admin', query: noQuery, response: okResponse },
  update: {
    summary: 'Renames a cluster or replaces its labels',
    right: 'admin',
    query: noQuery,
    body: z.object({ name: z.string().optional(), labels: labelsSchema.optional() }),
    response: okResponse,
  },
  delete: { summary: 'Deletes a cluster', right: 'admin', query: noQuery, response: okResponse },
  backup: {
    summary: 'A consistent copy of the store',
    right: 'admin',
    query: noQuery,
    response: 'application/octet-stream',
  },
  restore: {
    summary: 'Replaces the store by a backup',
    right: 'admin',
    query: noQuery,
    body: ['application/octet-stream'],
    response: okResponse,
  },
  embed: {
    ...clusterView,
    summary: 'summary, conditions, versions or writes, for an iframe; with .svg or .png, a picture',
    query: panelQuery,
    response: 'text/html',
  },
  embedFleet: {
    summary: 'The fleet table, for an iframe; with .svg or .png, a picture',
    right: 'read',
    query: fleetQuery.extend({ theme: panelQuery.shape.theme }),
    response: 'text/html',
  },
} as const satisfies Record<RouteName, RouteSpec>;

export type RouteSpecs = typeof ROUTE_SPECS;
/** The names of a route's query parameters. */
export type QueryParamName<N extends RouteName> = keyof RouteSpecs[N]['query']['shape'];
export type RouteResponse<N extends RouteName> = RouteSpecs[N]['response'] extends z.ZodType
  ? z.output<RouteSpecs[N]['response']>
  : never;
