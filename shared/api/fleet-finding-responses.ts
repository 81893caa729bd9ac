// The schema of one finding across many CI runs.
import { z } from 'zod';
import { labelsSchema } from '../domain/report';
import { dailyRateSchema, proportionChangeSchema, proportionSchema } from './fleet-responses';
import { instantOrNull, spanSchema } from './response-fields';

const durationSchema = z
  .object({
    length: z.number().describe('In microseconds'),
    isLowerBound: z.boolean().describe('It had not ended when the data did'),
  })
  .nullable()
  .describe('Null if the data does not show how long it lasted');

const affectedRunSchema = z.object({
  name: z.string(),
  finding: z.string().describe("The finding's ID in that run"),
  at: z.string().nullable().describe('When the run ended'),
  labels: labelsSchema,
  severity: z.enum(['critical', 'warning', 'info']),
  began: instantOrNull.describe('When the finding began'),
  duration: durationSchema,
  timeline: spanSchema
    .extend({ slots: z.array(z.tuple([z.number(), z.number()])) })
    .nullable()
    .describe("The run's time, and the first and the last of each series of its fortieths in which the finding held"),
  reasons: z.array(z.string()),
  during: z.array(z.string()).describe('What else was happening. It names no cause'),
  bug: z.string().nullable().describe('The bug of its known issue'),
  cleanRun: z.string().nullable().describe('The most similar run that could have shown it and did not'),
});

const labelBreakdownSchema = z.object({
  key: z.string(),
  values: z.array(
    z.object({
      value: z.string().nullable().describe('Null for the runs that lack the label'),
      share: proportionSchema,
      base: proportionSchema.nullable().describe('The same in the base'),
      standsOut: z.boolean().describe('Its share is significantly higher than that of the other values'),
    }),
  ),
});

const reasonCountSchema = z.object({
  reason: z.string().describe('Empty for the runs that give none'),
  runs: z.number().describe('A run with several reasons counts under each'),
  soleRuns: z.number().describe('The runs that have no other reason'),
  message: z.string().nullable().describe('From the latest run that has one. A long one ends in an ellipsis'),
});

export const fleetFindingViewSchema = z.object({
  kind: z.string(),
  object: z.string(),
  ended: z.boolean(),
  subject: z.string().describe('As a known issue names it'),
  summary: z.string().nullable().describe('That of the latest run that shows it; null if no stored run does'),
  selectedRuns: z.number().describe('How many runs match `labels`, `from` and `to`'),
  range: z.object({ from: z.string().nullable(), to: z.string().nullable() }).describe('When the first and last ended'),
  outdated: z.number().describe('How many of them were evaluated with other rules or thresholds than this server has'),
  change: proportionChangeSchema.nullable().describe('Null unless both `base` and `sample` are given'),
  scope: z
    .enum(['sample', 'all'])
    .describe('The runs that the fields below are about: the sample if a run of it shows the finding, or else all'),
  share: proportionSchema,
  leftOut: z.number().describe('Runs that could not have shown it'),
  leftOutBecause: z.string().nullable().describe('What the latest of them lacks, as in "has no audit data"'),
  leftOutSinceLastSeen: z.number().describe('Those of them that ended after the last run that showed it'),
  counterpartRuns: z.number().describe('Runs that show it with the other value of `ended`'),
  medianDuration: durationSchema,
  daily: dailyRateSchema,
  baseDaily: dailyRateSchema.nullable(),
  byLabel: z.array(labelBreakdownSchema).describe('The labels that differ between runs, the most telling first'),
  omittedLabels: z.array(z.string()).describe('The keys of those that have too many values to list'),
  byReason: z.array(reasonCountSchema).describe('The most common first'),
  runs: z.array(affectedRunSchema).describe('Every run that showed it, newest first'),
});
export type FleetFindingView = z.infer<typeof fleetFindingViewSchema>;
export type AffectedRun = z.infer<typeof affectedRunSchema>;
export type FindingDuration = z.infer<typeof durationSchema>;
export type LabelBreakdown = z.infer<typeof labelBreakdownSchema>;
export type ReasonCount = z.infer<typeof reasonCountSchema>;
