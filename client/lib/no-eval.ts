import { config } from 'zod';

// zod would probe for eval, which the content security policy forbids. This must run before any schema is made.
config({ jitless: true });
