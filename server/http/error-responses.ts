// Turns any error into a response that is safe to show to the caller: JSON for a program, and a page for a browser.
import type { ErrorRequestHandler, Request } from 'express';
import type { Logger } from 'pino';
import { UserError } from '../../shared/lib/errors';
import { StorageError } from '../store/storage-errors';
import { renderErrorPage, renderErrorPicture } from './error-pages';
import { isEmbedPath } from './guards';

function describeError(error: unknown): { status: number; message: string } {
  if (error instanceof UserError || error instanceof StorageError) return error;
  // Express throws this for a path with malformed percent-encoding.
  if (error instanceof URIError) return { status: 400, message: error.message };
  return { status: 500, message: 'Flapscope failed. Its log has the cause.' };
}

/** Only a caller that prefers a page or a picture gets one. Some HTTP libraries do, so the API always answers in JSON. */
export function chooseErrorFormat(request: Request): 'json' | 'html' | 'svg' {
  if (request.path.startsWith('/api/')) return 'json';
  const preferred = request.accepts(['json', 'html', 'svg']);
  if (preferred === 'svg' && isEmbedPath(request.path)) return 'svg';
  return preferred === 'html' ? 'html' : 'json';
}

export function sendErrors(log: Logger): ErrorRequestHandler {
  return (error: unknown, request, response, _next) => {
    const { status, message } = describeError(error);
    // The query may hold a grant, so only the path is logged.
    if (status >= 500 && !request.readableAborted) log.error({ err: error, path: request.path }, 'request failed');
    if (response.writableEnded) return;
    // A streamed response has already sent status 200, so the error goes into its last line.
    if (response.headersSent) return void response.end(`${JSON.stringify({ error: message })}\n`);
    if (status === 401) response.set('WWW-Authenticate', 'Bearer');
    if (status === 429) response.set('Retry-After', '1');
    request.resume();
    response.status(status).set('Cache-Control', 'no-store');
    const format = chooseErrorFormat(request);
    if (format === 'json') return void response.json({ error: message });
    const view = { status, message, isEmbed: isEmbedPath(request.path), theme: request.query.theme };
    response.type(format).send(format === 'html' ? renderErrorPage(view) : renderErrorPicture(view));
  };
}
