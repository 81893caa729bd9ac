// The schema of the JSON report. Fields may be added, but none may be removed or change its meaning.
import { z } from 'zod';

const time = z.string().nullable().describe('RFC 3339, UTC; null where the input has no times');
const strings = z.array(z.string());
const numbersByName = z.record(z.string(), z.number());
const unreadRecords = z.number().describe('Records that could not be read');
export const locationFields = { path: z.string(), line: z.number() };
export const statusFields = { status: z.enum(['True', 'False', 'Unknown']), reason: z.string(), message: z.string() };
export const labelsSchema = z.record(z.string(), z.string());
export const nextStepSchema = z.object({ advice: z.string(), command: z.string() });

export const inputSchema = z.object({
  path: z.string(),
  format: z.string(),
  records: z.number(),
  skipped: unreadRecords,
  ignored: z.number().describe('Lines of other text, such as prose and prompts'),
  problems: z.array(z.object({ line: z.number(), message: z.string() })),
  assumptions: strings,
});

export const findingSchema = z.object({
  id: z.string().describe('Stable: made from kind, subject and actors'),
  kind: z.string().describe('The name of the rule that found it'),
  severity: z.enum(['critical', 'warning', 'info']),
  confidence: z.enum(['proven', 'likely', 'suspected']),
  subject: z.string().describe('The object that the finding is about, such as clusteroperator/dns'),
  object: z.string().describe('The subject with its API group: PLURAL.GROUP/NAMESPACE/NAME'),
  operator: z.string().nullable().describe('The operator that the subject is or belongs to'),
  actors: strings.describe('User names from audit data, else manager names'),
  from: time,
  to: time,
  count: z.number(),
  reasons: strings,
  summary: z.string(),
  nextStep: z.string(),
  flips: z.array(z.object({ field: z.string(), values: strings })).describe('Fields that writers set back and forth'),
  rule: z.object({ explanation: z.string(), thresholds: z.record(z.string(), z.union([z.number(), numbersByName])) }),
  needs: z
    .object({ signal: z.enum(['writes', 'conditions', 'versions', 'objects', 'notes']), seconds: z.number() })
    .describe('What other data must hold, and for how long, before the lack of this finding means that it is fixed'),
  known: z.object({ bug: z.string(), expires: z.string().nullable() }).nullable().describe('Its known-issue entry'),
  evidence: z.array(z.object({ ...locationFields, at: time, text: z.string(), auditId: z.string().optional() })),
});

export const verdictSchema = z.object({
  level: z.enum(['critical', 'warning', 'clear', 'no-signal']).describe('no-signal: the data has nothing to evaluate'),
  headline: z.string(),
  blindSpots: z.array(z.object({ missing: z.string(), command: z.string() })).describe('Data to collect, and how'),
});

/** A signal is a kind of data that rules read. This says how much of each the data holds. */
const signalsSchema = z.object({
  writeSeconds: z.number().nullable().describe('The time that audit logs cover; null if there is none'),
  writes: z.number(),
  conditionSeconds: z.number().describe('The time in which a change of a condition would have been recorded'),
  operators: strings.describe('Subjects whose conditions are known'),
  versioned: strings.describe('Subjects of which a source shows the version field'),
  unsure: strings.describe('"SUBJECT TYPE" of those conditions that are Unknown or that no source shows'),
  resources: strings.describe('Resources of which objects were read'),
  places: strings.describe('Where they were read from: RESOURCE/NAMESPACE, or for a CSV its key without the version'),
  notes: z.boolean().describe('Whether the data has events or log lines about objects'),
  unread: unreadRecords,
});

const operatorSummarySchema = z.object({
  name: z.string(),
  version: z.string().nullable(),
  conditions: z.record(z.string(), z.object({ ...statusFields, since: time })),
  transitions: numbersByName.describe('Changes of status, by condition type'),
  unseenTransitions: numbersByName.describe('Further changes that must have happened, though no source shows them'),
});

export const reportSchema = z.object({
  schema: z.literal(1),
  cluster: z.object({
    name: z.string(),
    labels: labelsSchema,
    version: z.string().nullable(),
    target: z.string().nullable().describe('The version that the cluster is meant to reach'),
  }),
  range: z.object({ from: time, to: time }),
  verdict: verdictSchema,
  signals: signalsSchema,
  assumptions: strings,
  warnings: strings.describe('Known-issue entries that have expired or match nothing'),
  inputs: z.array(inputSchema),
  operators: z.array(operatorSummarySchema),
  writes: z.number(),
  writers: z.array(z.object({ user: z.string(), manager: z.string(), writes: z.number(), conflicts: z.number() })),
  findings: z.array(findingSchema),
});

export type InputSummary = z.infer<typeof inputSchema>;
export type Labels = z.infer<typeof labelsSchema>;
export type NextStep = z.infer<typeof nextStepSchema>;
export type Finding = z.infer<typeof findingSchema>;
export type Severity = Finding['severity'];
export type Verdict = z.infer<typeof verdictSchema>;
export type Signals = z.infer<typeof signalsSchema>;
export type Report = z.infer<typeof reportSchema>;
