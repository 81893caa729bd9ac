// The response with the writes that APIRequestCounts show.
import { z } from 'zod';
import { spanSchema } from './response-fields';
import { ratesSchema } from './write-responses';

const groupsSchema = z.array(
  z.object({
    name: z.string(),
    writes: z.number(),
    busiest: z.string().describe('The resource that this user wrote most, or the user who wrote this resource most'),
    busiestWrites: z.number(),
  }),
);

export const countedWritesSchema = z.object({
  available: spanSchema.nullable().describe('From the first to the last counted hour of the window, whatever the zoom'),
  hours: z.array(spanSchema).describe('The counted hours that no audit log covers. The last may not be whole'),
  series: ratesSchema.shape.series,
  users: groupsSchema,
  resources: groupsSchema,
  inapplicableFilters: z.array(z.string()).describe('Filters by what the counts do not record. With any, none match'),
});

export type CountedWrites = z.infer<typeof countedWritesSchema>;
