// The schemas of the responses about write rates and groups of writes.
import { z } from 'zod';
import { instant, lowerBound, writeCountFields } from './response-fields';

export const seriesSchema = z.object({
  name: z.string(),
  other: z.boolean(),
  total: z.number(),
  counts: z.array(z.number()),
});

/** What a response leaves out of the writes in its time, so that a page can account for all of them. */
export const leftOutFields = {
  hiddenHeartbeats: z.number().describe('The heartbeats that pass the filters, if heartbeats were not asked for'),
  inapplicableFilters: z.array(z.string()).describe('Filters by what the source does not record. With any, none match'),
};
export const filteredOut = z.number().describe('The writes that do not pass the filters, with heartbeats');

const patternSchema = z.object({
  kind: z.string().describe('The rule that saw it. Only a finding of the same kind, object and actors judges it'),
  object: z.string(),
  actors: z.array(z.string()),
  partners: z.array(z.string()).describe('The names of the other writers in it'),
  isOfRefusals: z.boolean(),
  counts: z.array(z.number()).describe('For each bucket, its repetitions. Empty for refusals, and with a verb or code'),
});

const managerSchema = seriesSchema.extend({
  refused: z
    .array(z.number())
    .describe('For each bucket, the writes that got 400, 403, 409, 422, 429 or 5xx; or empty'),
  patterns: z.array(patternSchema).describe('What it did again and again to one object, such as the rounds of a fight'),
});

export const ratesSchema = z.object({
  from: instant,
  bucket: z.number().describe('The length of time that each count covers'),
  series: z.array(seriesSchema).describe('One for each top writer, and one marked `other` for all the rest'),
  managers: z
    .array(managerSchema)
    .describe('Up to 200 managers, the busiest first, and one marked `other` for the rest'),
  conflicts: z.array(z.number()),
  covered: z.array(z.number()).describe('For each bucket, the time that an audit log covers. Divide by it for a rate'),
  lowerBound,
  ...leftOutFields,
});

const writeGroupSchema = z.object({
  key: z.string(),
  ...writeCountFields,
  refused: z.number().describe('Writes that got 400, 403, 409, 422, 429 or 5xx'),
  noOps: z.number().describe('Writes that changed nothing'),
  latency: z.number().nullable().describe('The mean latency'),
  slowest: z.number().nullable().describe('The highest latency'),
});

export const writeGroupsSchema = z.object({
  rows: z.array(writeGroupSchema),
  more: z.boolean(),
  total: z.number().describe('The writes in all groups, also in those that `rows` has no room for'),
  lowerBound,
  filteredOut,
  ...leftOutFields,
});

export type Rates = z.infer<typeof ratesSchema>;
export type ManagerRates = Rates['managers'][number];
export type WriteGroups = z.infer<typeof writeGroupsSchema>;
