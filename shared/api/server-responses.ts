// The schema of what a server says about itself and its caller.
import { z } from 'zod';
import { spanSchema } from './response-fields';

export const serverInfoSchema = z.object({
  version: z.string(),
  user: z.string().optional().describe('The caller, if a trusted proxy has logged them in'),
  rights: z.array(z.enum(['read', 'ingest', 'admin'])),
  authenticated: z.boolean().describe('Whether the server asks for credentials at all'),
  readOnly: z.boolean(),
  temporary: z.boolean(),
  grant: spanSchema
    .extend({ expires: z.number() })
    .optional()
    .describe('The window that the `grant` parameter opens, if it is valid and the caller has no read right'),
});

export type ServerInfo = z.infer<typeof serverInfoSchema>;
