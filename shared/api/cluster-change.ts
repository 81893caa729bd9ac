// The schema of a request to rename or relabel a cluster.
import { z } from 'zod';
import { labelsSchema } from '../domain/report';

export const clusterChangeSchema = z.object({
  name: z.string().optional(),
  labels: labelsSchema.optional().describe('Replaces all labels'),
  labelChanges: z
    .record(z.string(), z.string().nullable())
    .optional()
    .describe('Sets these labels, removes those that are null, and leaves the others as they are'),
  seen: z
    .object({ name: z.string(), labels: labelsSchema })
    .optional()
    .describe('What the caller last saw. The answer is 412 if the request would overwrite a change made since'),
});

export type ClusterChange = z.infer<typeof clusterChangeSchema>;
