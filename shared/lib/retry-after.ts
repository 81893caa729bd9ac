// Reads the Retry-After header, with which a busy server says how long to leave it alone.

/** A mistaken header must not stop a client for days. */
const MAX_WAIT_MS = 300_000;
const WHOLE_SECONDS = /^\d{1,10}$/;
const HTTP_DATE = /^\w{3}, .{20} GMT$/;

/** Returns the milliseconds to wait, or undefined if the header is absent or holds neither seconds nor a date. */
export function parseRetryAfterMs(header: unknown): number | undefined {
  if (typeof header !== 'string') return undefined;
  const untilDateMs = HTTP_DATE.test(header) ? Date.parse(header) - Date.now() : NaN;
  const waitMs = WHOLE_SECONDS.test(header) ? Number(header) * 1000 : untilDateMs;
  return Number.isNaN(waitMs) ? undefined : Math.min(Math.max(waitMs, 0), MAX_WAIT_MS);
}
