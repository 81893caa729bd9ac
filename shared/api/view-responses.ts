// The schemas of the responses for the pages of one operator and of one object.
import { z } from 'zod';
import { locationFields } from '../domain/report';
import { conditionsSchema } from './overview-responses';
import { instant, instantOrNull, lowerBound, reasonFields, writeCountFields } from './response-fields';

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

const notesSchema = z
  .array(z.object({ at: instantOrNull, object: z.string(), ...reasonFields, count: z.number(), ...locationFields }))
  .describe('Events and log lines');

export const operatorViewSchema = z.object({
  related: z.array(z.object({ object: z.string(), ...writeCountFields })),
  before: z.array(z.object({ at: instant, writes: z.array(writeSchema) })).describe('Writes just before transitions'),
  notes: notesSchema,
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

export const objectViewSchema = z.object({
  subject: z.string(),
  operator: z.string().nullable(),
  writes: z.array(
    writeSchema.extend({ noOp: z.boolean(), changes: z.array(fieldChangeSchema), refusal: refusalSchema.optional() }),
  ),
  more: z.boolean().describe('Older writes were left out'),
  lowerBound,
  snapshot: snapshotSchema.nullable(),
  health: z
    .enum(['judged', 'not-in-data', 'out-of-scope', 'no-rule'])
    .describe('Whether rules judged its health, or else why they did not'),
  conditions: conditionsSchema.describe('Empty unless the object is of a kind that has a health timeline'),
  notes: notesSchema,
});
export type OperatorView = z.infer<typeof operatorViewSchema>;
export type ObjectView = z.infer<typeof objectViewSchema>;
