// The schema of the JSON report. Fields may be added, but none may be removed or change its meaning.
import { z } from 'zod';
import { FINDING_DETAILS } from './report-helpers';

const time = z.string().nullable().describe('RFC 3339, UTC; null where the input has no times');
const strings = z.array(z.string());
const numbersByName = z.record(z.string(), z.number());
const unreadRecords = z.number().describe('Records that could not be read');
export const locationFields = { path: z.string(), line: z.number() };
export const statusFields = { status: z.enum(['True', 'False', 'Unknown']), reason: z.string(), message: z.string() };
export const labelsSchema = z.record(z.string(), z.string());
export const nextStepSchema = z.object({
  advice: z.string(),
  command: z.string(),
  isFile: z.literal(true).optional().describe('`command` is no command, but a file or folder in the must-gather'),
});
const severity = z.enum(['critical', 'warning', 'info']);
const evidenceSchema = z.array(
  z.object({
    ...locationFields,
    at: time,
    text: z.string(),
    auditId: z.string().optional(),
    excerpt: z.object({ firstLine: z.number(), lines: strings }).optional().describe('The lines of the log around it'),
  }),
);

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
  nodeAuditRecords: z.number().optional().describe('Records of auditd and OVN, which were passed over'),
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
    hasWriteCounts: z.literal(true).optional().describe('It has APIRequestCounts that show writes'),
  }),
  unread: unreadRecords,
  damaged: strings.describe('The files and archives in it that are cut off'),
  replacedBy: z.number().nullable().describe('The ID of a more complete copy, which is used in its place'),
  otherClusters: strings.describe('Clusters that got the files of the same import that had another cluster ID'),
});

const conditionAtFaultSchema = z.object({
  type: z.string().describe('The type of a condition, or Phase for a CSV'),
  status: z.string(),
  reason: z.string(),
  message: z.string(),
  from: time,
  to: time,
  ...locationFields,
});

const remedySchema = z.object({
  writer: z.string().describe('The well-known writer that it is about, such as Argo CD'),
  advice: z.string(),
  snippet: z.string().optional().describe('YAML for this object. `advice` says where it goes'),
  documentation: z.string().describe("The URL of the project's own page on it"),
});

export const findingSchema = z.object({
  id: z.string().describe('Stable: made from kind, subject and actors'),
  kind: z.string().describe('The name of the rule that found it'),
  severity,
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
  title: z.string().default('').describe('What is wrong with what, in a few words'),
  summary: z.string(),
  facts: z
    .array(z.object({ label: z.string(), value: z.string(), note: z.string().optional() }))
    .optional()
    .describe('The figures of the summary under short labels, without what other fields hold'),
  ongoing: z.boolean().default(false).describe('It had not ended when its subject was last seen'),
  during: strings
    .optional()
    .describe('What else was happening, as in "during the reboot of master-1". It names no cause'),
  condition: conditionAtFaultSchema.optional().describe('The state at fault: the present one, or else the longest'),
  nextStep: z.string(),
  flips: z.array(z.object({ field: z.string(), values: strings })).describe('Fields that writers set back and forth'),
  remedies: z.array(remedySchema).optional().describe('Ways to end a fight. One of them is enough'),
  rule: z.object({ explanation: z.string(), thresholds: z.record(z.string(), z.union([z.number(), numbersByName])) }),
  needs: z
    .object({
      signal: z.enum(['writes', 'conditions', 'versions', 'objects', 'notes', 'subjects']),
      seconds: z.number(),
    })
    .describe('What other data must hold, and for how long, before the lack of this finding means that it is fixed'),
  known: z
    .object({ bug: z.string(), expires: z.string().nullable() })
    .nullable()
    .describe('Its known issue. The bug is an issue key or a URL'),
  evidence: evidenceSchema,
});

export const briefFindingSchema = findingSchema
  .partial(FINDING_DETAILS)
  .describe('If it has no `evidence`, its other details are left out too');

/** A tie is a reason to look at two unhealthy objects together. It never says that one caused the other. */
const tieSchema = z.object({
  from: z.string().describe('The subject above'),
  to: z.string().describe('The subject beneath it, or its sibling'),
  basis: z.enum(['message', 'objects', 'names', 'dependency', 'siblings']),
  confidence: z.enum(['proven', 'likely']),
  text: z.string().describe('Says in one sentence what ties them'),
  evidence: evidenceSchema,
});

const incidentMemberSchema = z.object({
  subject: z.string(),
  object: z.string(),
  title: z.string().describe('What is wrong with it, in a few words'),
  state: z.string().optional().describe('For a node, a pod or the like, its fault, such as "not ready"'),
  findings: strings.describe('Empty for an object that is unhealthy without a warning, or that only messages name'),
});

export const incidentSchema = z.object({
  id: z.string().describe('Made from its start'),
  title: z.string().describe('One sentence of under 140 characters about the start and its reach'),
  severity: severity.exclude(['info']),
  ongoing: z.boolean(),
  standing: z.boolean().describe('It is only a notice, such as Upgradeable=False, and nothing in it is failing'),
  from: time,
  to: time,
  start: z.string().describe('The subject to look at first: the lowest unhealthy one'),
  message: z
    .object({ subject: z.string(), text: z.string(), ...locationFields })
    .nullable()
    .describe('What the start says of its fault, or else what another member says of the start'),
  nextStep: nextStepSchema,
  members: z.array(incidentMemberSchema).describe('From the start upwards'),
  findings: strings.describe('IDs'),
  ties: z.array(tieSchema),
});

const poolProgressSchema = z.object({
  name: z.string(),
  updated: z.number(),
  total: z.number(),
  degraded: z.number(),
  paused: z.boolean(),
  notReached: z
    .boolean()
    .optional()
    .describe('It has not changed since before the update, so `updated` counts its earlier configuration'),
});

const updateSchema = z.object({
  from: z.string().nullable().describe('The version before it; null if the data does not say'),
  to: z.string(),
  state: z.enum(['progressing', 'slow', 'stalled']),
  started: time,
  completed: time.describe('When the ClusterVersion completed it, if only pools still follow'),
  operators: z
    .object({ updated: z.number(), total: z.number() })
    .describe('Both are 0 if the data has no versions, or only those of a few operators that are all updated'),
  pools: z.array(poolProgressSchema).describe("From each pool's status"),
  waitingFor: strings.describe('The subjects that it waits for'),
  neverCompleted: strings.describe('The versions of the updates right before it that never completed, newest first'),
});

export const verdictSchema = z.object({
  level: z.enum(['critical', 'warning', 'clear', 'no-signal']).describe('no-signal: the data has nothing to evaluate'),
  headline: z.string(),
  statement: z.string().optional().describe('The headline without its last sentence about the blind spots'),
  blindSpots: z.array(z.object({ missing: z.string(), command: z.string() })).describe('Data to collect, and how'),
});

/** A signal is a kind of data that rules read. This says how much of each the data holds. */
const signalsSchema = z.object({
  writeSeconds: z.number().nullable().describe('The time that audit logs cover; null if there is none'),
  writes: z.number(),
  countedSeconds: z
    .number()
    .optional()
    .describe('The time in which APIRequestCounts show writes. They are no audit log'),
  writeSecondsByServer: numbersByName.optional().describe('By API server, the time in which its resources were logged'),
  conditionSeconds: z.number().describe('The time in which a change of a condition would have been recorded'),
  conditionSecondsBySubject: numbersByName.optional().describe('The subjects that were watched for less than that'),
  unnamedOperatorSeconds: z.number().optional().describe('The same for an operator that the data never names'),
  operators: strings.describe('Subjects whose conditions are known'),
  versioned: strings.describe('Subjects of which a source shows the version field'),
  unsure: strings.describe('"SUBJECT TYPE" of those conditions that are Unknown or that no source shows'),
  silent: strings.optional().describe('"SUBJECT TYPE" of those of which it is known only that they did not change'),
  subjects: z
    .record(z.string(), strings)
    .optional()
    .describe('The known conditions of each node, pool and so on, and of the pods of each namespace'),
  subjectCounts: numbersByName.optional().describe('By resource, how many of those objects were judged'),
  brieflyUnhealthy: z.number().optional().describe('How many of them are unhealthy, with only an info finding'),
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
    updating: z.literal(true).optional().describe('It is updating from a version that the data does not name'),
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
  countedWrites: z
    .number()
    .default(0)
    .describe(
      'The writes in APIRequestCounts, in the hours that lie wholly in the window. A lower bound; never add it to `writes`',
    ),
  countedWriters: z
    .array(z.object({ user: z.string(), writes: z.number(), busiestResource: z.string() }))
    .default([])
    .describe('Who made them, the busiest first'),
  findings: z.array(findingSchema),
  incidents: z
    .array(incidentSchema)
    .default([])
    .describe('In the order in which to look at them. Each warning and critical finding is in one'),
  update: updateSchema.nullable().default(null).describe('The update that is running, or that pools still follow'),
});

export type InputSummary = z.infer<typeof inputSchema>;
export type CaptureSummary = z.infer<typeof captureSummarySchema>;
export type Labels = z.infer<typeof labelsSchema>;
export type NextStep = z.infer<typeof nextStepSchema>;
export type Finding = z.infer<typeof findingSchema>;
export type BriefFinding = z.infer<typeof briefFindingSchema>;
export type Remedy = z.infer<typeof remedySchema>;
export type Incident = z.infer<typeof incidentSchema>;
export type Tie = z.infer<typeof tieSchema>;
export type UpdateProgress = z.infer<typeof updateSchema>;
export type Severity = Finding['severity'];
export type Verdict = z.infer<typeof verdictSchema>;
export type Signals = z.infer<typeof signalsSchema>;
export type Report = z.infer<typeof reportSchema>;
export type BriefReport = Omit<Report, 'findings'> & { findings: BriefFinding[] };
