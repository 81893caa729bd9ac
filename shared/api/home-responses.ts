// The schema of the list of clusters.
import { z } from 'zod';
import { HEALTH_LEVELS } from '../domain/cluster-health';
import { incidentSchema, labelsSchema, reportSchema, verdictSchema } from '../domain/report';
import { spanSchema } from './response-fields';

const stripSchema = spanSchema.extend({
  slots: z
    .string()
    .describe(
      'A letter for the worst state in each equal part of the time: c critical, w warning, k known issue, p progressing, o fine, - not seen',
    ),
});

const updateSchema = reportSchema.shape.update
  .unwrap()
  .unwrap()
  .pick({ from: true, to: true, state: true })
  .extend({
    updated: z.number(),
    total: z.number().describe('It is 0 if the data does not say'),
    counted: z.enum(['operator', 'node']).describe('Nodes are counted once the control plane has completed the update'),
  });

export const clusterSummarySchema = z.object({
  name: z.string(),
  labels: labelsSchema,
  live: z.boolean(),
  version: z.string().nullable(),
  range: reportSchema.shape.range,
  verdict: verdictSchema,
  source: z.enum(['live', 'files', 'ci']).describe('ci: it has CI intervals, or the label job, build or result'),
  stale: z.boolean().describe('It is live, and has no data from the last 90 seconds'),
  health: z.enum(HEALTH_LEVELS).describe("The verdict's level, or unknown if nothing was found in too little data"),
  missing: z.string().nullable().describe('Why the data is too little to call the cluster healthy, if it is'),
  incident: incidentSchema
    .pick({ title: true, ongoing: true, standing: true, from: true, to: true })
    .extend({ others: z.number().describe('How many more incidents need attention') })
    .nullable()
    .describe("The first that needs attention. It is also null in a lake's summary from an older release"),
  strip: stripSchema
    .nullable()
    .describe("Health over time. It is null without times, and in a lake's summary from an older release"),
  update: updateSchema.nullable(),
});
export type ClusterSummary = z.infer<typeof clusterSummarySchema>;
export type HealthStrip = z.infer<typeof stripSchema>;
