// The schema of a comparison of two clusters, or of two windows of one.
import { z } from 'zod';
import { findingSchema, reportSchema } from '../domain/report';
import { changesSchema, revision } from './overview-responses';

const sideSchema = reportSchema
  .pick({ cluster: true, range: true, verdict: true, signals: true })
  .extend({ revision: revision.optional(), changes: changesSchema.optional() });
const outcomeSchema = z
  .enum(['new', 'unchanged', 'not-shown', 'fixed'])
  .describe('not-shown: the later data lacks the finding, but could not have shown it');
const writeRate = z.number().nullable().describe('Writes per minute of audit log');

export const comparisonSchema = z.object({
  schema: z.literal(1),
  before: sideSchema,
  after: sideSchema,
  findings: z.array(findingSchema.extend({ status: outcomeSchema, note: z.string() })),
  rates: z.array(z.object({ manager: z.string(), before: writeRate, after: writeRate })),
  omittedRates: z
    .number()
    .default(0)
    .describe('How many more managers there are. Their rates changed no more than these'),
});
export type Comparison = z.infer<typeof comparisonSchema>;
