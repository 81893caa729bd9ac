// The schemas of the responses to an import.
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
/** `done` and `total` are bytes. `total` is 0 where the size is not known. */
export type ImportProgress = { step: 'uploading' | 'reading' | 'storing' | 'judging'; done: number; total: number };
/** One line of the streamed response to an import: progress, and at the end the result or an error. */
export type ImportResponseLine = { progress?: ImportProgress; result?: ImportResult; error?: string };
