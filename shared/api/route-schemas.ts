// Says what each route accepts and returns, and who may call it, for the server's checks and the OpenAPI document.
import { z } from 'zod';
import { reportSchema } from '../domain/report';
import { parseDuration, parseTime } from '../lib/time';
import { clusterChangeSchema } from './cluster-change';
import { comparisonSchema } from './compare-responses';
import { countedWritesSchema } from './counted-responses';
import { fleetFindingViewSchema } from './fleet-finding-responses';
import { fleetSchema } from './fleet-responses';
import { fleetSearchSchema } from './fleet-search-responses';
import { clusterSummarySchema } from './home-responses';
import { importIdSchema, importResultSchema, importStateSchema, importTargetSchema } from './import-responses';
import { knownIssueSchema, listedKnownIssueSchema } from './known-issues';
import {
  briefOverviewSchema,
  capturesSchema,
  overviewSchema,
  pinSchema,
  wholeFindingSchema,
} from './overview-responses';
import { GROUPINGS, REPORT_FORMATS, SORT_KEYS, type Grouping, type Right, type RouteName } from './routes';
import { searchResultsSchema, searchTextParam } from './search-responses';
import { serverInfoSchema } from './server-responses';
import { objectViewSchema, operatorViewSchema, trackedIncidentViewSchema } from './view-responses';
import { ratesSchema, writeGroupsSchema } from './write-responses';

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

/** A text that `parse` turns into a number. */
function parsedText(parse: (text: string) => number | null, expected: string) {
  const parsed = z.string().transform((text, context) => {
    const value = parse(text);
    if (value === null) context.addIssue(`expected ${expected}`);
    return value ?? z.NEVER;
  });
  return parsed.describe(expected);
}

/** An empty value counts as absent. */
const optionalParam = (schema: ReturnType<typeof parsedText>) =>
  z.preprocess((value) => (value === '' ? undefined : value), schema.optional());
const parseWholeNumber = (text: string): number | null => (/^\d{1,15}$/.test(text) ? Number(text) : null);

const requiredTime = parsedText(parseTime, 'an RFC 3339 time such as 2025-03-04T10:00:00Z');
const timeParam = optionalParam(requiredTime);
const durationParam = optionalParam(parsedText(parseDuration, 'a duration such as 30m, 6h or 7d'));
const revisionParam = optionalParam(parsedText(parseWholeNumber, 'a whole number, the revision of an overview'));
const flagParam = z.stringbool().optional();
const textParam = z.string().max(2000).optional();
const themeParam = z.enum(['light', 'dark', 'auto']).optional();
const nameFilterFields = Object.fromEntries(GROUPINGS.map((name) => [name, textParam]));
const writeFilterFields = { ...(nameFilterFields as Record<Grouping, typeof textParam>), heartbeats: flagParam };

const noQuery = z.object({});
const windowQuery = z.object({ from: timeParam, to: timeParam, last: durationParam, revision: revisionParam });
const writesQuery = windowQuery.extend(writeFilterFields);
const fleetQuery = z.object({ labels: textParam, base: textParam, sample: textParam, to: timeParam });
const fleetFindingQuery = fleetQuery.extend({
  kind: textParam.unwrap().min(1),
  object: textParam.unwrap().min(1).describe("The `object` of a row of the fleet's findings"),
  ended: flagParam,
  from: timeParam,
});
const okResponse = z.object({ ok: z.literal(true) });
const BINARY = 'application/octet-stream';

// Each route starts from one of these, which say who may call it and give its usual query.
const forAnyone = { right: 'none', query: noQuery } as const;
const forReaders = { right: 'read', query: noQuery } as const;
const forImporters = { right: 'ingest', query: noQuery } as const;
const forAdmins = { right: 'admin', query: noQuery } as const;
const clusterView = { right: 'read', grantable: true, query: windowQuery } as const;

export const ROUTE_SPECS = {
  health: { ...forAnyone, summary: 'Whether the server works; 503 if its store is damaged', response: okResponse },
  liveness: { ...forAnyone, summary: 'Whether the server takes requests', response: okResponse },
  openApi: { ...forAnyone, summary: 'This document', response: 'application/json' },
  server: { ...forAnyone, summary: 'What this server and this caller can do', response: serverInfoSchema },
  metrics: { ...forReaders, summary: 'Prometheus metrics', response: 'text/plain' },
  clusters: {
    ...forReaders,
    summary: 'All clusters, each with its verdict',
    response: z.array(clusterSummarySchema),
  },
  report: {
    ...clusterView,
    summary: 'The report; all the data by default',
    query: windowQuery.extend({
      format: z.enum(REPORT_FORMATS).optional(),
      mask: flagParam,
      junitSuite: z
        .string()
        .regex(/\S/, 'expected a name')
        .optional()
        .describe('The name of the test suite, for the format junit'),
    }),
    response: reportSchema,
  },
  overview: { ...clusterView, summary: 'The report with its timelines', response: overviewSchema },
  briefOverview: {
    ...clusterView,
    summary: 'The overview, with details and evidence for only the first findings',
    response: briefOverviewSchema,
  },
  finding: { ...clusterView, summary: 'One finding with its details and evidence', response: wholeFindingSchema },
  trackedIncident: {
    ...forReaders,
    summary: "Where the incident that an alert names is by now, as parameters of the cluster's page",
    response: trackedIncidentViewSchema,
  },
  rates: {
    ...clusterView,
    summary: 'Writes over time, by manager',
    query: writesQuery.extend({ top: z.coerce.number().int().min(1).max(20).optional() }),
    response: ratesSchema,
  },
  writes: {
    ...clusterView,
    summary: 'Writes in groups',
    query: writesQuery.extend({ by: z.enum(GROUPINGS).optional(), sort: z.enum(SORT_KEYS).optional() }),
    response: writeGroupsSchema,
  },
  countedWrites: {
    ...clusterView,
    summary: 'Hourly writes from APIRequestCounts, where no audit log covers the time. They are a lower bound',
    query: writesQuery.extend({ zoom: textParam }),
    response: countedWritesSchema,
  },
  operator: {
    ...clusterView,
    summary: "An operator's objects, events and nearby writes",
    query: windowQuery.extend({ zoom: textParam }),
    response: operatorViewSchema,
  },
  object: {
    ...clusterView,
    summary: "An object's writes, changes and owners",
    query: windowQuery.extend({ key: z.string().max(1000), zoom: textParam }),
    response: objectViewSchema,
  },
  search: {
    ...clusterView,
    summary: 'The operators, objects and messages that contain the words of `q`',
    query: windowQuery.extend({ q: searchTextParam }),
    response: searchResultsSchema,
  },
  captures: { ...forReaders, summary: "All of a cluster's captures, oldest first", response: capturesSchema },
  compare: {
    ...forReaders,
    summary: 'Two clusters, or two windows of one',
    query: z
      .object({ before: z.string(), after: z.string() })
      .extend({ beforeFrom: timeParam, beforeTo: timeParam, afterFrom: timeParam, afterTo: timeParam })
      .extend({ beforeRevision: revisionParam, afterRevision: revisionParam }),
    response: comparisonSchema,
  },
  fleet: {
    ...forReaders,
    summary: 'Findings across runs; `base` and `sample` are label sets to test against each other',
    query: fleetQuery,
    response: fleetSchema,
  },
  fleetFinding: {
    ...forReaders,
    summary: 'One finding across runs: its rate by day, by label and by reason, and the runs that show it',
    query: fleetFindingQuery,
    response: fleetFindingViewSchema,
  },
  fleetSearch: {
    ...forReaders,
    summary: 'The runs whose stored messages have a text, its rate by day, and the findings that go with it',
    query: fleetQuery.pick({ labels: true, to: true }).extend({
      q: searchTextParam.describe('A text to find as it is, in any case. No character has a special meaning'),
    }),
    response: fleetSearchSchema,
  },
  import: {
    ...forImporters,
    summary:
      'Imports files, and creates the cluster. With "Accept: application/x-ndjson" progress is streamed before the result',
    query: z.object({
      name: textParam,
      label: z.union([z.string(), z.array(z.string())]).optional(),
      at: timeParam,
      capturedAt: timeParam,
      id: importIdSchema.optional(),
      target: importTargetSchema.optional(),
    }),
    body: ['multipart/form-data', BINARY],
    response: importResultSchema,
  },
  importState: { ...forImporters, summary: 'What became of the import with this `id`', response: importStateSchema },
  cancelImport: {
    ...forImporters,
    summary: 'Cancels an import unless it is stored already, and answers once it has ended',
    response: importStateSchema,
  },
  audit: {
    ...forImporters,
    summary: 'The audit webhook: an EventList or JSON lines. 2xx only once it is durable; 429 under overload',
    body: ['application/json'],
    response: z.object({ records: z.number(), nodeAuditRecords: z.number().optional() }),
  },
  demo: { ...forImporters, summary: 'Adds the demo clusters', response: z.object({ cluster: z.string() }) },
  pin: {
    ...forReaders,
    summary: 'Pins a note to a moment, or spares a window from retention',
    body: z.object({ from: timeParam, to: timeParam, at: timeParam, text: z.string().max(280).default('') }),
    response: pinSchema,
  },
  grant: {
    ...forReaders,
    summary: 'Signs a read-only grant for one window',
    body: z.object({ from: timeParam, to: timeParam, expiresIn: durationParam }),
    response: z.object({ grant: z.string(), expires: z.string() }),
  },
  unpin: { ...forAdmins, summary: 'Removes a pin', response: okResponse },
  setCaptureTime: {
    ...forAdmins,
    summary: 'Corrects the time at which a capture was taken; null takes the correction back',
    body: z.object({ time: requiredTime.nullable() }),
    response: okResponse,
  },
  removeCapture: { ...forAdmins, summary: 'Removes a capture and all that came with it', response: okResponse },
  knownIssues: {
    ...forReaders,
    summary: "The known issues of the server's file, and then those of its store, oldest first",
    response: z.array(listedKnownIssueSchema),
  },
  knownIssuesFile: { ...forReaders, summary: 'The known issues as a file for --known-issues', response: 'text/yaml' },
  addKnownIssue: {
    ...forAdmins,
    summary: 'Stores a known issue. Adding it again changes only its expiry',
    body: knownIssueSchema,
    response: listedKnownIssueSchema,
  },
  removeKnownIssue: { ...forAdmins, summary: 'Removes a known issue from the store', response: okResponse },
  update: {
    ...forAdmins,
    summary: 'Renames a cluster or changes its labels',
    body: clusterChangeSchema,
    response: okResponse,
  },
  delete: { ...forAdmins, summary: 'Deletes a cluster', response: okResponse },
  backup: { ...forAdmins, summary: 'A consistent copy of the store', response: BINARY },
  restore: {
    ...forAdmins,
    summary: "Replaces all clusters by a backup's, and adds its known issues",
    body: [BINARY],
    response: okResponse,
  },
  embed: {
    ...clusterView,
    summary: 'summary, conditions, versions or writes, for an iframe; with .svg or .png, a picture',
    query: writesQuery.extend({ theme: themeParam, operators: textParam, zoom: textParam, incident: textParam }),
    response: 'text/html',
  },
  embedFleet: {
    ...forReaders,
    summary: 'The fleet table, for an iframe; with .svg or .png, a picture',
    query: fleetQuery.extend({ theme: themeParam }),
    response: 'text/html',
  },
  embedFleetFinding: {
    ...forReaders,
    summary: 'One finding across runs, for an iframe; with .svg or .png, a picture',
    query: fleetFindingQuery.extend({ theme: themeParam }),
    response: 'text/html',
  },
} as const satisfies Record<RouteName, RouteSpec>;

export type RouteSpecs = typeof ROUTE_SPECS;
/** The names of a route's query parameters. */
export type QueryParamName<N extends RouteName> = keyof RouteSpecs[N]['query']['shape'];
export type RouteResponse<N extends RouteName> = RouteSpecs[N]['response'] extends z.ZodType
  ? z.output<RouteSpecs[N]['response']>
  : never;
