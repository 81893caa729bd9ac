// What the pages show. Times here are microseconds since 1970; only the report spells them out.
import { z } from 'zod';
import {
  findingSchema,
  inputSchema,
  labelsSchema,
  nextStepSchema,
  reportSchema,
  statusSchema,
  verdictSchema,
} from '../domain/report';

const instant = z.number().describe('Microseconds since 1970, UTC');
const spanSchema = z.object({ from: instant, to: instant });
const source = { path: z.string(), line: z.number() };
const between = { from: instant.nullable(), to: instant.nullable() };

export const pinSchema = spanSchema.extend({ id: z.string(), at: instant.nullable(), text: z.string() });

export const clusterSummarySchema = z.object({
  name: z.string(),
  labels: labelsSchema,
  live: z.boolean(),
  version: z.string().nullable(),
  range: reportSchema.shape.range,
  verdict: verdictSchema,
});

const operatorSchema = z.object({
  name: z.string(),
  conditions: z.array(
    z.object({
      type: z.string(),
      runs: z.array(
        z.object({
          status: statusSchema,
          reason: z.string(),
          message: z.string(),
          ...between,
          age: z.number().nullable(),
          precision: z.number(),
          changed: z.boolean(),
          unseen: z.number(),
          ...source,
        }),
      ),
    }),
  ),
  versions: z.array(
    z.object({
      version: z.string().nullable(),
      all: z.array(z.object({ name: z.string(), version: z.string() })),
      ...between,
      ...source,
    }),
  ),
});

const collectorSchema = z.object({
  name: z.string(),
  ok: z.boolean(),
  message: z.string(),
  heardAt: instant.nullable(),
});

export const overviewSchema = z.object({
  report: reportSchema,
  nextSteps: z.record(z.string(), nextStepSchema).describe("Each finding's next step in its two parts, by finding ID"),
  window: spanSchema.nullable().describe('The part of the asked window that has data'),
  focus: spanSchema.nullable().describe('The part of the window in which something was watched or happened'),
  operators: z.array(operatorSchema),
  history: z.array(z.object({ version: z.string(), completed: z.boolean(), ...between })),
  coverage: z.object({ writes: z.array(spanSchema), conditions: z.array(spanSchema), watch: z.array(spanSchema) }),
  pins: z.array(pinSchema),
  live: z.boolean(),
  collectors: z.array(collectorSchema),
});

export const ratesSchema = z.object({
  from: instant,
  bucket: z.number(),
  series: z.array(z.object({ name: z.string(), other: z.boolean(), total: z.number(), counts: z.array(z.number()) })),
  conflicts: z.array(z.number()),
  lowerBound: z.boolean().describe('Inferred from successive looks at objects, for want of an audit log'),
});

export const writeGroupsSchema = z.object({
  rows: z.array(
    z.object({
      key: z.string(),
      writes: z.number(),
      conflicts: z.number(),
      noOps: z.number(),
      latency: z.number().nullable(),
      slowest: z.number().nullable(),
    }),
  ),
  more: z.boolean(),
});

const writeSchema = z.object({
  at: instant,
  object: z.string(),
  verb: z.string(),
  subresource: z.string(),
  user: z.string(),
  manager: z.string(),
  code: z.number(),
  auditId: z.string(),
  ...source,
});

const notesSchema = z.array(
  z.object({
    at: instant.nullable(),
    object: z.string(),
    reason: z.string(),
    message: z.string(),
    count: z.number(),
    ...source,
  }),
);

export const operatorViewSchema = z.object({
  related: z.array(z.object({ object: z.string(), writes: z.number(), conflicts: z.number() })),
  before: z
    .array(z.object({ at: instant, writes: z.array(writeSchema) }))
    .describe('The writes just before each recent transition'),
  notes: notesSchema,
});

export const objectViewSchema = z.object({
  subject: z.string(),
  operator: z.string().nullable(),
  writes: z.array(
    writeSchema.extend({
      noOp: z.boolean(),
      changes: z.array(z.object({ field: z.string(), before: z.string(), after: z.string() })),
    }),
  ),
  more: z.boolean().describe('Older writes were left out'),
  lowerBound: z.boolean(),
  snapshot: z
    .object({
      generation: z.number().nullable(),
      owners: z.array(z.string()),
      managers: z.array(
        z.object({
          manager: z.string(),
          operation: z.string(),
          subresource: z.string(),
          at: instant.nullable(),
          fields: z.array(z.string()),
        }),
      ),
      phases: z.array(z.object({ at: instant.nullable(), phase: z.string(), reason: z.string(), message: z.string() })),
      ...source,
    })
    .nullable(),
  notes: notesSchema,
});

const sideSchema = reportSchema.pick({ cluster: true, range: true, verdict: true, signals: true });

export const comparisonSchema = z.object({
  schema: z.literal(1),
  before: sideSchema,
  after: sideSchema,
  findings: z.array(
    findingSchema.extend({ status: z.enum(['new', 'unchanged', 'not-shown', 'fixed']), note: z.string() }),
  ),
  rates: z
    .array(z.object({ manager: z.string(), before: z.number().nullable(), after: z.number().nullable() }))
    .describe('Writes per minute of coverage'),
});

const shareSchema = z.object({ hits: z.number(), runs: z.number(), low: z.number(), high: z.number() });

export const fleetSchema = z.object({
  labels: z.record(z.string(), z.array(z.string())),
  operators: z.array(z.string()),
  runs: z.array(
    z.object({
      name: z.string(),
      at: z.string().nullable(),
      labels: labelsSchema,
      cells: z.string().describe('A letter per operator: c critical, w warning, k known, o nothing found, - not seen'),
    }),
  ),
  findings: z.array(
    z.object({
      kind: z.string(),
      subject: z.string(),
      ended: z.boolean().describe('It was over before its run was, so only watched runs can show it'),
      bug: z.string().nullable(),
      example: z.object({ run: z.string(), id: z.string() }),
      share: shareSchema.describe('Of the runs that could have shown it, with a 95% Wilson interval'),
      trend: z.array(z.number().nullable()).describe('Its share in each tenth of the runs, oldest first'),
      change: z
        .object({
          base: shareSchema,
          sample: shareSchema,
          p: z.number(),
          significant: z.boolean(),
          mark: z.enum(['regression', 'improvement', 'none']),
          text: z.string(),
        })
        .nullable(),
    }),
  ),
  outdated: z.number().describe('Runs judged by other rules or thresholds than this server has'),
});

export const importResultSchema = z.object({
  cluster: z.string(),
  added: z.object({ writes: z.number(), facts: z.number() }),
  inputs: z.array(inputSchema),
});

export const serverInfoSchema = z.object({
  version: z.string(),
  rights: z.array(z.enum(['read', 'ingest', 'admin'])),
  authenticated: z.boolean().describe('Whether the server asks for credentials at all'),
  readOnly: z.boolean(),
  temporary: z.boolean(),
});

export type Pin = z.infer<typeof pinSchema>;
export type ClusterSummary = z.infer<typeof clusterSummarySchema>;
export type OperatorTimeline = z.infer<typeof operatorSchema>;
export type TimelineInterval = OperatorTimeline['conditions'][number]['runs'][number];
export type CollectorStatus = z.infer<typeof collectorSchema>;
export type Overview = z.infer<typeof overviewSchema>;
export type Rates = z.infer<typeof ratesSchema>;
export type WriteGroups = z.infer<typeof writeGroupsSchema>;
export type OperatorView = z.infer<typeof operatorViewSchema>;
export type ObjectView = z.infer<typeof objectViewSchema>;
export type Comparison = z.infer<typeof comparisonSchema>;
export type Fleet = z.infer<typeof fleetSchema>;
export type ImportResult = z.infer<typeof importResultSchema>;
export type ServerInfo = z.infer<typeof serverInfoSchema>;
