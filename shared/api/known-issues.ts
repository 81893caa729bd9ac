// The schemas of a known issue, as a file or a request gives it and as the server lists it.
import { z } from 'zod';
import { BUG_FORMS, isIssueKey } from '../domain/bug-reference';

const bugSchema = z.preprocess(
  // YAML reads the ID of a Bugzilla bug as a number.
  (value) => (typeof value === 'number' ? String(value) : value),
  z.union([z.url({ protocol: /^https?$/ }), z.string().trim().refine(isIssueKey)], { error: `expected ${BUG_FORMS}` }),
);

export const knownIssueSchema = z.strictObject({
  kind: z.string().describe("A rule's kind"),
  subject: z.string().min(1).describe('A pattern, in which * stands for any text and \\* for an asterisk'),
  reason: z.string().optional().describe('A pattern like the subject'),
  bug: bugSchema.describe('An issue key, or an http or https URL'),
  expires: z.iso.date().optional().describe('The last day on which it counts, in UTC'),
});

export const listedKnownIssueSchema = knownIssueSchema.extend({
  bug: z.string(),
  id: z.string().optional().describe('Only an issue in the store has one'),
  removable: z.boolean().describe('False for an entry of the file that the server was given with --known-issues'),
  expired: z.boolean(),
});

export type KnownIssue = z.infer<typeof knownIssueSchema>;
export type ListedKnownIssue = z.infer<typeof listedKnownIssueSchema>;
