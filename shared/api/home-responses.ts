// The schema of the list of clusters.
import { z } from 'zod';
import { labelsSchema, reportSchema, verdictSchema } from '../domain/report';

export const clusterSummarySchema = z.object({
  name: z.string(),
  labels: labelsSchema,
  live: z.boolean(),
  version: z.string().nullable(),
  range: reportSchema.shape.range,
  verdict: verdictSchema,
});
export type ClusterSummary = z.infer<typeof clusterSummarySchema>;
