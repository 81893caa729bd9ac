// The fields that several of the API's responses have. Times and durations are microseconds.
import { z } from 'zod';

export const instant = z.number().describe('Microseconds since 1970, UTC');
export const instantOrNull = instant.nullable();
export const spanSchema = z.object({ from: instant, to: instant });
export const reasonFields = { reason: z.string(), message: z.string() };
export const writeCountFields = { writes: z.number(), conflicts: z.number().describe('Writes refused with HTTP 409') };
export const lowerBound = z
  .boolean()
  .describe('There is no audit log, so writes were inferred from successive snapshots');
