// The response with the writes that APIRequestCounts show.
import { z } from 'zod';
import { spanSchema } from './response-fields';
import { filteredOut, leftOutFields, seriesSchema } from './write-responses';

const groupSchema = z.object({
  name: z.string(),
  writes: z.number(),
  busiest: z.string().describe('The resource that this user wrote most, or the user who wrote this resource most'),
  busiestWrites: z.number(),
});

const totalsSchema = z.array(z.object({ name: z.string(), writes: z.number() }));

export const countedWritesSchema = z.object({
  available: spanSchema.nullable().describe('From the first to the last counted hour of the window, whatever the zoom'),
  hours: z.array(spanSchema).describe('The counted hours that no audit log covers. The last may not be whole'),
  series: z.array(seriesSchema).describe('One for each top user, and one marked `other` for all the rest'),
  users: z.array(groupSchema.extend({ counts: z.array(z.number()).describe('One for each of the hours') })),
  resources: z.array(groupSchema),
  managers: totalsSchema,
  verbs: totalsSchema,
  filteredOut,
  ...leftOutFields,
});

export type CountedWrites = z.infer<typeof countedWritesSchema>;
