// Turns any error into a JSON response that is safe to show to the caller.
import type { ErrorRequestHandler } from 'express';
import type { Logger } from 'pino';
import { UserError, errorMessage } from '../../shared/lib/errors';

/** How Node.js and DuckDB word a lack of disk space. */
const DISK_FULL = /ENOSPC|EFBIG|EDQUOT|No space left|not enough space|File too large|quota exceeded/i;

function describeError(error: unknown): { status: number; message: string } {
  if (error instanceof UserError) return error;
  // Express throws this for a path with malformed percent-encoding.
  if (error instanceof URIError) return { status: 400, message: error.message };
  if (DISK_FULL.test(errorMessage(error)))
    return { status: 507, message: 'The disk is full. Make room and send this again; nothing is counted twice.' };
  return { status: 500, message: 'Flapscope failed. Its log has the cause.' };
}

export function sendErrors(log: Logger): ErrorRequestHandler {
  return (error: unknown, request, response, _next) => {
    const { status, message } = describeError(error);
    // The query may hold a grant, so only the path is logged.
    if (status >= 500 && !request.readableAborted) log.error({ err: error, path: request.path }, 'request failed');
    // A streamed response has already sent status 200, so the error goes into its last line.
    if (response.headersSent) return void response.end(`${JSON.stringify({ error: message })}\n`);
    if (status === 401) response.set('WWW-Authenticate', 'Bearer');
    if (status === 429) response.set('Retry-After', '1');
    request.resume();
    response.status(status).json({ error: message });
  };
}
