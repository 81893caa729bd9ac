// The schemas of the responses about write rates and groups of writes.
import { z } from 'zod';
import { instant, lowerBound, writeCountFields } from './response-fields';

export const ratesSchema = z.object({
  from: instant,
  bucket: z.number().describe('The length of time that each count covers'),
  series: z
    .array(z.object({ name: z.string(), other: z.boolean(), total: z.number(), counts: z.array(z.number()) }))
    .describe('One for each top writer, and one marked `other` for all the rest'),
  conflicts: z.array(z.number()),
  covered: z.array(z.number()).describe('For each bucket, the time that an audit log covers. Divide by it for a rate'),
  lowerBound,
});

const writeGroupSchema = z.object({
  key: z.string(),
  ...writeCountFields,
  noOps: z.number().describe('Writes that changed nothing'),
  latency: z.number().nullable().describe('The mean latency'),
  slowest: z.number().nullable().describe('The highest latency'),
});

export const writeGroupsSchema = z.object({ rows: z.array(writeGroupSchema), more: z.boolean() });
export type Rates = z.infer<typeof ratesSchema>;
export type WriteGroups = z.infer<typeof writeGroupsSchema>;
