// The JSON report. Fields may be added; none may go or change its meaning.
import { z } from 'zod';

const time = z.string().nullable().describe('RFC 3339, UTC; null where the input has no times');
export const statusSchema = z.enum(['True', 'False', 'Unknown']);
const severitySchema = z.enum(['critical', 'warning', 'info']);
export const labelsSchema = z.record(z.string(), z.string());

export const inputSchema = z.object({
  path: z.string(),
  format: z.string(),
  records: z.number(),
  skipped: z.number().describe('Records that could not be read'),
  ignored: z.number().describe('Lines of other text, such as prose and prompts'),
  problems: z.array(z.object({ line: z.number(), message: z.string() })),
  assumptions: z.array(z.string()),
});

export const nextStepSchema = z.object({ advice: z.string(), command: z.string() });

export const findingSchema = z.object({
  id: z.string().describe('Stable: made from kind, subject and actors'),
  kind: z.string(),
  severity: severitySchema,
  confidence: z.enum(['proven', 'likely', 'suspected']),
  subject: z.string(),
  object: z.string().describe('The subject with its API group: PLURAL.GROUP/NAMESPACE/NAME'),
  operator: z.string().nullable().describe('The operator that the subject is or belongs to'),
  actors: z.array(z.string()).describe('User names from audit data, else manager names'),
  from: time,
  to: time,
  count: z.number(),
  reasons: z.array(z.string()),
  summary: z.string(),
  nextStep: z.string(),
  flips: z.array(z.object({ field: z.string(), values: z.array(z.string()) })),
  rule: z.object({
    explanation: z.string(),
    thresholds: z.record(z.string(), z.union([z.number(), z.record(z.string(), z.number())])),
  }),
  needs: z
    .object({ signal: z.enum(['writes', 'conditions', 'versions', 'objects', 'notes']), seconds: z.number() })
    .describe('What other data must hold before its silence means that the fault is gone'),
  known: z.object({ bug: z.string(), expires: z.string().nullable() }).nullable(),
  evidence: z.array(
    z.object({ path: z.string(), line: z.number(), at: time, text: z.string(), auditId: z.string().optional() }),
  ),
});

export const verdictSchema = z.object({
  level: z.enum(['critical', 'warning', 'clear', 'no-signal']),
  headline: z.string(),
  blindSpots: z.array(z.object({ missing: z.string(), command: z.string() })),
});

/** How much of each signal the data holds. */
const signalsSchema = z.object({
  writeSeconds: z.number().nullable(),
  writes: z.number(),
  conditionSeconds: z.number(),
  operators: z.array(z.string()).describe('Subjects whose conditions are known'),
  versioned: z.array(z.string()).describe('Subjects of which a source shows the version field'),
  unsure: z.array(z.string()).describe('"SUBJECT TYPE" of those conditions that are Unknown or that no source shows'),
  resources: z.array(z.string()).describe('Resources of which objects were read'),
  places: z
    .array(z.string())
    .describe('Where they were read from: RESOURCE/NAMESPACE, or for a CSV its key without the version'),
  notes: z.boolean(),
  unread: z.number().describe('Records that could not be read'),
});

export const reportSchema = z.object({
  schema: z.literal(1),
  cluster: z.object({
    name: z.string(),
    labels: labelsSchema,
    version: z.string().nullable(),
    target: z.string().nullable(),
  }),
  range: z.object({ from: time, to: time }),
  verdict: verdictSchema,
  signals: signalsSchema,
  assumptions: z.array(z.string()),
  warnings: z.array(z.string()).describe('Known-issue entries that have expired or match nothing'),
  inputs: z.array(inputSchema),
  operators: z.array(
    z.object({
      name: z.string(),
      version: z.string().nullable(),
      conditions: z.record(
        z.string(),
        z.object({ status: statusSchema, reason: z.string(), message: z.string(), since: time }),
      ),
      transitions: z.record(z.string(), z.number()),
      unseenTransitions: z.record(z.string(), z.number()).describe('Changes that the data proves and does not show'),
    }),
  ),
  writes: z.number(),
  writers: z.array(z.object({ user: z.string(), manager: z.string(), writes: z.number(), conflicts: z.number() })),
  findings: z.array(findingSchema),
});

export type InputSummary = z.infer<typeof inputSchema>;
export type Labels = z.infer<typeof labelsSchema>;
export type Severity = z.infer<typeof severitySchema>;
export type NextStep = z.infer<typeof nextStepSchema>;
export type Finding = z.infer<typeof findingSchema>;
export type Verdict = z.infer<typeof verdictSchema>;
export type Signals = z.infer<typeof signalsSchema>;
export type Report = z.infer<typeof reportSchema>;
