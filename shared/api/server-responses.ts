// The schema of what a server says about itself and its caller.
import { z } from 'zod';

export const serverInfoSchema = z.object({
  version: z.string(),
  rights: z.array(z.enum(['read', 'ingest', 'admin'])),
  authenticated: z.boolean().describe('Whether the server asks for credentials at all'),
  readOnly: z.boolean(),
  temporary: z.boolean(),
});
