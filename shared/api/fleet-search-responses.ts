// The schema of a search for a text in the messages of many CI runs.
import { z } from 'zod';
import { MESSAGE_KINDS } from '../domain/message-kinds';
import { dailyRateSchema, fleetSchema, proportionSchema } from './fleet-responses';

const messageGroupSchema = z.object({
  text: z.string().describe("The first line that has the text, of one of the group's messages"),
  kind: z.enum(MESSAGE_KINDS).describe('The kind of fact that has this message'),
  object: z.string().nullable().describe('The object that this message is about, if any'),
  run: z.string().describe('The run that has this message'),
  runs: z.number().describe('How many runs have a message of the group'),
  texts: z.number().describe('How many different texts the group has'),
  objects: z.number().describe('How many different objects the group has'),
});

const associatedFindingSchema = fleetSchema.shape.findings.element
  .pick({ kind: true, subject: true, object: true, ended: true, bug: true })
  .extend({
    withText: proportionSchema.describe('Among the runs with the text that could have shown the finding'),
    withoutText: proportionSchema.describe('The same among the other runs that have messages'),
    p: z.number().describe("The p-value of Fisher's exact test"),
  });

export const fleetSearchSchema = fleetSchema.pick({ labels: true, labelCounts: true, unmatchedLabels: true }).extend({
  text: z.string().describe('What was searched for. If it is empty, no run was searched'),
  selectedRuns: z.number().describe('How many runs match `labels` and `to`, with or without messages'),
  lastRunAt: z.string().nullable().describe('When the latest of them ended'),
  share: proportionSchema.describe('The runs with the text, of those that have any message'),
  rate: dailyRateSchema,
  runs: z
    .array(fleetSchema.shape.runs.element.pick({ name: true, at: true, labels: true }))
    .describe('The runs with the text, oldest first'),
  messages: z
    .array(messageGroupSchema)
    .describe('Messages that differ only in numbers and generated names are one group. The most common come first'),
  omittedMessages: z.number().describe('How many more groups there are'),
  findings: z.array(associatedFindingSchema).describe('What the runs with the text have more often than the others'),
});

export type FleetSearch = z.infer<typeof fleetSearchSchema>;
export type MessageGroup = z.infer<typeof messageGroupSchema>;
export type AssociatedFinding = z.infer<typeof associatedFindingSchema>;
