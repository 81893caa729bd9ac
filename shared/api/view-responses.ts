// The schemas of the responses for the pages of one operator and of one object.
import { z } from 'zod';
import { locationFields } from '../domain/report';
import { conditionsSchema } from './overview-responses';
import { instant, instantOrNull, lowerBound, reasonFields, spanSchema, writeCountFields } from './response-fields';

const writeSchema = z.object({
  at: instant,
  object: z.string(),
  verb: z.string(),
  subresource: z.string(),
  user: z.string(),
  manager: z.string(),
  code: z.number(),
  auditId: z.string(),
  ...locationFields,
});

const noteListSchema = z.object({
  notes: z
    .array(z.object({ at: instantOrNull, object: z.string(), ...reasonFields, count: z.number(), ...locationFields }))
    .describe('The newest events and log lines in the zoom'),
  totalNotes: z.number().describe('How many the window has'),
  olderNotes: z.number().describe('How many in the zoom were left out'),
});

const isGone = z.boolean().describe('It was deleted or is missing from newer data, so its latest status is over');

const precedingWritesSchema = z.object({
  at: instant,
  writes: z.array(writeSchema).describe('The nearest ones, nearest first'),
  total: z.number().describe('How many there were'),
});

export const operatorViewSchema = z.object({
  related: z.array(z.object({ object: z.string(), ...writeCountFields })).describe('With their writes in the zoom'),
  moreInNamespaces: z.boolean().describe("`related` may lack quieter objects in the operator's namespaces"),
  omittedObjects: z.number().describe('How many objects that the operator names are in neither `related` nor `before`'),
  before: z.array(precedingWritesSchema).describe('Writes just before the transitions in the zoom'),
  isGone,
  ...noteListSchema.shape,
});

const fieldChangeSchema = z.object({ field: z.string(), before: z.string(), after: z.string() });
const managerSchema = z.object({ manager: z.string(), operation: z.string(), subresource: z.string() });
const snapshotSchema = z.object({
  generation: z.number().nullable(),
  owners: z.array(z.string()),
  managers: z.array(managerSchema.extend({ at: instantOrNull, fields: z.array(z.string()) })),
  phases: z.array(z.object({ at: instantOrNull, phase: z.string(), ...reasonFields })),
  ...locationFields,
});

const refusalSchema = z.object({
  message: z.string().describe("The server's message for a refused write"),
  isOneOfSeveral: z
    .boolean()
    .describe('The user got several messages in that hour, and this write may have got another'),
});

const objectWriteSchema = writeSchema.extend({
  noOp: z.boolean(),
  changes: z.array(fieldChangeSchema),
  moreChanges: z.number().optional().describe('How many changed fields were left out'),
  delay: z.number().optional().describe('The time since the previous write, if another writer made that'),
  refusal: refusalSchema.optional(),
});

const objectWriterSchema = z.object({
  user: z.string(),
  manager: z.string(),
  writes: z.number().describe('In the whole window, whether they are listed or not'),
  buckets: z
    .array(spanSchema.extend({ writes: z.number(), refused: z.number() }))
    .optional()
    .describe('Counts all of its writes in the zoom, if `more` is true'),
});

export const objectViewSchema = z.object({
  subject: z.string(),
  operator: z.string().nullable(),
  writes: z
    .array(objectWriteSchema)
    .describe('All in the window, or else the newest in the zoom and the last of each writer that a finding names'),
  writers: z.array(objectWriterSchema).describe('In the order of their first writes'),
  more: z.boolean().describe('The window has too many writes to list them all'),
  lowerBound,
  snapshot: snapshotSchema.nullable(),
  health: z
    .enum(['judged', 'not-in-data', 'out-of-scope', 'no-rule'])
    .describe('Whether rules judged its health, or else why they did not'),
  conditions: conditionsSchema.describe('Empty unless the object is of a kind that has a health timeline'),
  isGone,
  ...noteListSchema.shape,
});
export const trackedIncidentViewSchema = z.object({
  view: z
    .object({
      from: z.string(),
      to: z.string().optional().describe('Absent while the incident goes on'),
      incident: z.string().describe("Its ID in that window's report"),
    })
    .nullable()
    .describe('Null if the cluster has no such incident, or no longer has it'),
});

export type TrackedIncidentView = z.infer<typeof trackedIncidentViewSchema>;
export type NoteList = z.infer<typeof noteListSchema>;
export type OperatorView = z.infer<typeof operatorViewSchema>;
export type ObjectView = z.infer<typeof objectViewSchema>;
