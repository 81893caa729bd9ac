// The schema of a cluster's overview, which is its report with the timelines. Times and durations are microseconds.
import { z } from 'zod';
import { CONTEXT_TOPICS } from '../domain/context-events';
import {
  briefFindingSchema,
  captureSummarySchema,
  findingSchema,
  locationFields,
  nextStepSchema,
  noteSchema,
  reportSchema,
  statusFields,
} from '../domain/report';
import { instantOrNull, spanSchema } from './response-fields';
const spanOrNullFields = { from: instantOrNull, to: instantOrNull };

export const revision = z
  .number()
  .describe('The state of the data. Pass it as `revision` to get the same answer later');

export const capturesSchema = z.array(captureSummarySchema);

/** A pin is a user's comment on the moment `at` or, without one, a window that retention must keep. */
export const pinSchema = spanSchema.extend({
  id: z.string(),
  at: instantOrNull,
  text: z.string(),
  author: noteSchema.shape.author,
});

const intervalSchema = z.object({
  ...statusFields,
  from: instantOrNull.describe('When the status began; null if the source has no clock'),
  to: instantOrNull.describe('Until when the status is known to have held'),
  age: z.number().nullable().describe('How long the status held, if that is known without a clock'),
  precision: z.number().describe('How far `from` may be off'),
  changed: z.boolean().describe('The interval began with a transition that is counted'),
  assumed: z.literal(true).optional().describe('It has no time, and is only assumed to follow the dated intervals'),
  startUnknown: z.literal(true).optional().describe('`from` is when it was first seen, and it may be any older'),
  unseen: z.number().describe('Changes before it that must have happened, though no source shows them'),
  ...locationFields,
});

const versionIntervalSchema = z.object({
  version: z.string().nullable().describe('The entry of status.versions that is named "operator"'),
  all: z.array(z.object({ name: z.string(), version: z.string() })).describe('All entries of status.versions'),
  ...spanOrNullFields,
  unseen: z.array(spanSchema).optional().describe('The times between `from` and `to` in which no source saw it'),
  precision: z.number().describe('How far `from` may be off'),
  ...locationFields,
});

export const conditionsSchema = z.array(
  z.object({ type: z.string(), runs: z.array(intervalSchema).describe('Intervals, not CI runs') }),
);

const deletedAt = z.number().optional().describe('When a watch reported that it was deleted');

const operatorSchema = z.object({
  name: z.string(),
  deletedAt,
  conditions: conditionsSchema,
  versions: z.array(versionIntervalSchema),
});

const subjectSchema = z.object({ object: z.string(), subject: z.string(), deletedAt, conditions: conditionsSchema });

/** A collector is a live source, such as a watch. `heardAt` is when it last received something. */
const collectorSchema = z.object({
  name: z.string(),
  ok: z.boolean(),
  message: z.string(),
  heardAt: instantOrNull,
  unwatched: z.array(z.string()).optional().describe('The resources that a watch goes on without. `message` says why'),
});

/** How a cluster's data has changed since the revision that was asked for. */
export const changesSchema = z.object({
  hasNewerData: z.boolean().describe('Data was added or a time was corrected, and this answer leaves that out'),
  removed: z.array(z.string()).describe('The names of the captures that the revision had and that are gone'),
  isUnknownRevision: z.boolean().describe('The cluster never had that revision, so this is its current data'),
});

const contextEventSchema = spanSchema.extend({
  topic: z.enum(CONTEXT_TOPICS),
  name: z.string().describe('The name of the node, the alert, the disrupted backend or the failed test'),
  detail: z.string(),
  severity: z.string().optional().describe("An alert's severity label"),
  object: z.string().optional().describe('The object that it is about'),
  ...locationFields,
});

export const overviewSchema = z.object({
  report: reportSchema,
  revision,
  changes: changesSchema,
  nextSteps: z.record(z.string(), nextStepSchema).describe("Each finding's next step in its two parts, by finding ID"),
  window: spanSchema.nullable().describe('The part of the requested window that has data'),
  focus: spanSchema.nullable().describe('The part of the window in which something was watched or happened'),
  operators: z.array(operatorSchema),
  clusterVersion: operatorSchema.nullable().optional(),
  subjects: z
    .array(subjectSchema)
    .describe('Every node and pool, and other objects that are in a finding or an incident'),
  context: z.array(contextEventSchema).describe('What else was happening, oldest first'),
  history: z.array(z.object({ version: z.string(), completed: z.boolean(), ...spanOrNullFields })),
  coverage: z.object({ writes: z.array(spanSchema), conditions: z.array(spanSchema), watch: z.array(spanSchema) }),
  pins: z.array(pinSchema),
  live: z.boolean(),
  collectors: z.array(collectorSchema),
});

/** What the pages load. A whole overview is one of these too. */
export const briefOverviewSchema = overviewSchema.extend({
  report: reportSchema.extend({ findings: z.array(briefFindingSchema) }),
  nextSteps: overviewSchema.shape.nextSteps.describe('For the findings that have their details'),
});

export const wholeFindingSchema = z.object({ finding: findingSchema, nextStep: nextStepSchema.optional() });

export type Pin = z.infer<typeof pinSchema>;
export type OperatorTimeline = z.infer<typeof operatorSchema>;
export type SubjectTimeline = z.infer<typeof subjectSchema>;
export type TimelineInterval = z.infer<typeof intervalSchema>;
export type CollectorStatus = z.infer<typeof collectorSchema>;
export type Overview = z.infer<typeof overviewSchema>;
export type BriefOverview = z.infer<typeof briefOverviewSchema>;
export type WholeFinding = z.infer<typeof wholeFindingSchema>;
export type DataChanges = z.infer<typeof changesSchema>;
