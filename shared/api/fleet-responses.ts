// The schema of the findings across many CI runs.
import { z } from 'zod';
import { labelsSchema } from '../domain/report';

/** Of the CI `runs` that could have shown a finding, `hits` did. `low` and `high` are the 95% Wilson interval. */
export const proportionSchema = z.object({ hits: z.number(), runs: z.number(), low: z.number(), high: z.number() });
export type Proportion = z.infer<typeof proportionSchema>;

const day = z.string().describe('YYYY-MM-DD, in UTC. A run belongs to the day on which it ended');

/** The share of runs that showed something on each day, among those that could have. */
export const dailyRateSchema = z.object({
  days: z
    .array(z.object({ day, hits: z.number(), runs: z.number() }))
    .describe('Oldest first. A day on which no run could have shown it is left out'),
  shifts: z
    .array(
      z.object({
        day,
        direction: z.enum(['rose', 'fell', 'stopped']),
        before: proportionSchema,
        after: proportionSchema,
        p: z.number().describe('It allows for the search over days'),
        version: z.string().optional().describe('A version whose first run ended on that day. It names no cause'),
      }),
    )
    .describe('The days on which the rate changed significantly, oldest first'),
  sinceLastSeen: z
    .object({
      cleanRuns: z.number().describe('The later runs that could have shown it'),
      neededRuns: z.number().nullable().describe('How many it takes to say that it stopped; null if it was too rare'),
      stopped: z.boolean(),
      onlyAffectedJobs: z.boolean().optional().describe('The two counts are of the jobs that have shown it'),
    })
    .nullable()
    .describe('Null if no run with a date showed it'),
  undatedRuns: z.number().describe('Runs that could have shown it and have no date'),
});
export type DailyRate = z.infer<typeof dailyRateSchema>;
export type DayCount = DailyRate['days'][number];
export type RateShift = DailyRate['shifts'][number];

export const proportionChangeSchema = z.object({
  base: proportionSchema,
  sample: proportionSchema,
  p: z.number().describe("The p-value of Fisher's exact test"),
  significant: z.boolean(),
  mark: z.enum(['regression', 'improvement', 'none']).describe('none, unless it is significant and large enough'),
  text: z.string(),
});

const fleetFindingSchema = z.object({
  kind: z.string(),
  subject: z.string(),
  object: z
    .string()
    .describe('The subject with its API group, and without the version of a CSV. Any node is `nodes/-/*`'),
  ended: z.boolean().describe('It ended before its run did, so only runs that were watched over time can show it'),
  bug: z.string().nullable(),
  example: z.object({ run: z.string(), id: z.string() }),
  share: proportionSchema.describe('The proportion of the runs that could have shown it, with a 95% Wilson interval'),
  trend: z.array(z.number().nullable()).describe('The proportion in each tenth of the runs, oldest first'),
  change: proportionChangeSchema.nullable(),
});

const runSchema = z.object({
  name: z.string(),
  at: z.string().nullable(),
  labels: labelsSchema,
  cells: z
    .string()
    .describe(
      'A letter per operator: c critical, w warning, k known, o nothing found, q no change was recorded, - not seen',
    ),
  showed: z.string().describe('A letter per finding: y the run showed it, n it would have, - it could not have'),
});

const unmatchedLabelsSchema = z.object({
  parameter: z.enum(['labels', 'base', 'sample']),
  terms: z.array(z.string()),
  onlyTogether: z.boolean().describe('Each of the terms matches some run, but no run matches the whole selector'),
});
export type UnmatchedLabels = z.infer<typeof unmatchedLabelsSchema>;

/** The fleet is all stored clusters, each taken as one CI run. */
export const fleetSchema = z.object({
  labels: z.record(z.string(), z.array(z.string())),
  labelCounts: z.record(z.string(), z.array(z.number())).describe('How many runs have each value in `labels`'),
  unmatchedLabels: z.array(unmatchedLabelsSchema).describe('The terms of the selectors that match no run'),
  operators: z.array(z.string()),
  runs: z.array(runSchema),
  findings: z.array(fleetFindingSchema),
  outdated: z.number().describe('Runs that were evaluated with other rules or thresholds than this server has'),
});
export type Fleet = z.infer<typeof fleetSchema>;
