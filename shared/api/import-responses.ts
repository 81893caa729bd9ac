// The schemas of an import's options, its result and its state.
import { z } from 'zod';
import { inputSchema } from '../domain/report';

const addedSchema = z.object({ writes: z.number(), facts: z.number() });

export const importResultSchema = z.object({
  cluster: z.string().describe('The first of `clusters`'),
  added: addedSchema.describe('What was added to all of `clusters`'),
  inputs: z.array(inputSchema),
  clusters: z
    .array(
      z.object({
        name: z.string(),
        clusterId: z.string().nullable(),
        added: addedSchema,
        captures: z.array(z.string()),
      }),
    )
    .describe('Data with different cluster IDs is stored apart. `captures` are the names of the new captures'),
  notice: z.string().nullable().describe('Says why, if any data was not stored in the cluster that was named'),
});
export type ImportResult = z.infer<typeof importResultSchema>;

const importProgressSchema = z.object({
  step: z.enum(['uploading', 'reading', 'storing', 'judging']),
  done: z.number().describe('In bytes'),
  total: z.number().describe('In bytes; 0 where the size is not known'),
});
export type ImportProgress = z.infer<typeof importProgressSchema>;

/** One line of the streamed response to an import: progress, and at the end the result or an error. */
export type ImportResponseLine = { progress?: ImportProgress; result?: ImportResult; error?: string };

export const importIdSchema = z
  .string()
  .regex(/^[\w-]{1,64}$/, 'expected up to 64 letters, digits, dashes and underscores')
  .describe('An ID of your choice, by which you can ask for the state of the import or cancel it');

export const importTargetSchema = z
  .enum(['existing', 'new'])
  .describe('existing: refuses to create the cluster. new: takes NAME-2, NAME-3 and so on if the name is in use');
export type ImportTarget = z.infer<typeof importTargetSchema>;

export const importStateSchema = z.discriminatedUnion('state', [
  z.object({ state: z.literal('running'), progress: importProgressSchema }),
  z.object({ state: z.literal('stored'), result: importResultSchema }),
  z.object({ state: z.literal('cancelled').describe('Nothing was stored') }),
  z.object({ state: z.literal('failed'), error: z.string() }),
  z.object({
    state: z.literal('unknown'),
    rememberedMs: z.number().describe('No import with this ID has arrived in this many milliseconds before now'),
  }),
]);
export type ImportState = z.infer<typeof importStateSchema>;
