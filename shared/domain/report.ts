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
  capture: z.number().optional().describe('The ID of the capture that it belongs to'),
  damaged: z.literal(true).optional().describe('The file or archive is cut off, so its end could not be read'),
  setAside: z.number().optional().describe('Live records that were not stored, because their time is in the future'),
});

const TIME_BASES = ['stated', 'given', 'estimated', 'records', 'assumed', 'unknown'] as const;

/** A capture is what was collected together at one time, such as one must-gather, one paste or one live source. */
export const captureSummarySchema = z.object({
  id: z.number(),
  name: z.string(),
  live: z.boolean(),
  time: time.describe('When it was taken, or the time of its last record; null if that is not known'),
  timeBasis: z.enum(TIME_BASES).describe('assumed: it has no time, and is taken to follow the captures before it'),
  covers: z.object({
    from: time.describe('The time of its first dated record'),
    to: time,
    operators: z.number().describe('How many ClusterOperators it shows'),
    conditionSeconds: z.number().describe('The time in which it recorded changes of conditions'),
    resources: z.number().describe('Of how many other resources it has objects'),
    notes: z.number().describe('How many events and log lines it has'),
    apiServers: strings.describe('The API servers whose audit log it has'),
  }),
  unread: unreadRecords,
  damaged: strings.describe('The files and archives in it that are cut off'),
  replacedBy: z.number().nullable().describe('The ID of a more complete copy, which is used in its place'),
  otherClusters: strings.describe('Clusters that got the files of the same import that had another cluster ID'),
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
  conditions: strings.optional().describe('The types of the conditions that it is about, if its kind does not say'),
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
  writeSecondsByServer: numbersByName.optional().describe('By API server, the time in which its resources were logged'),
  conditionSeconds: z.number().describe('The time in which a change of a condition would have been recorded'),
  conditionSecondsBySubject: numbersByName.optional().describe('The subjects that were watched for less than that'),
  unnamedOperatorSeconds: z.number().optional().describe('The same for an operator that the data never names'),
  operators: strings.describe('Subjects whose conditions are known'),
  versioned: strings.describe('Subjects of which a source shows the version field'),
  unsure: strings.describe('"SUBJECT TYPE" of those conditions that are Unknown or that no source shows'),
  silent: strings.optional().describe('"SUBJECT TYPE" of those of which it is known only that they did not change'),
  resources: strings.describe('Resources of which objects were read'),
  places: strings.describe('Where they were read from: RESOURCE/NAMESPACE, or for a CSV its key without the version'),
  notes: z.boolean().describe('Whether the data has events or log lines about objects'),
  unread: unreadRecords,
  damaged: strings.optional().describe('The files and archives that are cut off'),
});

const writerSchema = z.object({
  user: z.string(),
  manager: z.string(),
  writes: z.number(),
  conflicts: z.number(),
  perMinute: z.number().optional().describe('Writes per minute of the time in which they would have been logged'),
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
  captures: z.array(captureSummarySchema).default([]).describe('The captures that this window was judged from'),
  inputs: z.array(inputSchema),
  operators: z.array(operatorSummarySchema),
  writes: z.number(),
  writers: z.array(writerSchema),
  findings: z.array(findingSchema),
});

export type InputSummary = z.infer<typeof inputSchema>;
export type CaptureSummary = z.infer<typeof captureSummarySchema>;
export type Labels = z.infer<typeof labelsSchema>;
export type NextStep = z.infer<typeof nextStepSchema>;
export type Finding = z.infer<typeof findingSchema>;
export type Severity = Finding['severity'];
export type Verdict = z.infer<typeof verdictSchema>;
export type Signals = z.infer<typeof signalsSchema>;
export type Report = z.infer<typeof reportSchema>;
