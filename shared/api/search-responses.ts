// The schemas of a search in one cluster.
import { z } from 'zod';
import { instantOrNull, spanSchema } from './response-fields';

const MAX_QUERY_LENGTH = 500;

export const searchTextParam = z
  .string()
  .max(MAX_QUERY_LENGTH, `a search may have at most ${MAX_QUERY_LENGTH} characters`)
  .describe('Words that must all be found, in any case and order. No character has a special meaning')
  .optional();

const matchesOf = <Match extends z.ZodType>(match: Match) =>
  z.object({
    matches: z.array(match).describe('The best matches, the best first'),
    total: z.number().describe('How many match, including those that are not listed'),
    isLowerBound: z.boolean().describe('Counting stopped at `total`'),
  });

const operatorMatchSchema = z.object({ name: z.string() });
const objectMatchSchema = z.object({ object: z.string() });

const messageMatchSchema = z.object({
  source: z.enum(['finding', 'condition', 'earlier-condition', 'phase', 'event', 'log', 'previous-log', 'context']),
  label: z.string().describe('What has the message, such as Degraded=True. It may be empty'),
  text: z.string().describe('The part of the message around the match. … stands for the rest'),
  object: z.string().nullable().describe('The object that it is about, if any'),
  operator: z.string().nullable().describe("That object's name, if it is an operator whose conditions are known"),
  finding: z.string().optional().describe('The ID of the finding that it is, or in whose evidence it is'),
  from: instantOrNull,
  to: instantOrNull,
  precision: z.number().optional().describe('How far `from` may be off'),
  isRepeated: z.boolean().describe('The object had the same message before. The times are those of the last'),
});

export const searchResultsSchema = z.object({
  window: spanSchema.nullable().describe('The time that the searched data covers; null if it has no times'),
  operators: matchesOf(operatorMatchSchema),
  objects: matchesOf(objectMatchSchema),
  messages: matchesOf(messageMatchSchema),
});

export type SearchResults = z.infer<typeof searchResultsSchema>;
export type MessageMatch = z.infer<typeof messageMatchSchema>;
export interface Matches<Match> extends Omit<SearchResults['operators'], 'matches'> {
  matches: Match[];
}
