// Authorizes and validates an API request, calls its handler, and sends the result.
import { mapValues } from 'es-toolkit';
import type { Request, RequestHandler } from 'express';
import { z } from 'zod';
import { ROUTE_SPECS, type RouteSpec } from '../../shared/api/route-schemas';
import { ROUTES, type RouteName } from '../../shared/api/routes';
import { UserError } from '../../shared/lib/errors';
import type { WindowQuery } from '../evaluate/window/window-query';
import { requestCancellation } from '../lake/request-cancellation';
import { explainMissingRight } from './access';
import type { HandlerInput, Handlers, Services } from './handler-types';
import { receiveJson } from './request-bodies';

export type ApiRoute = RouteSpec & (typeof ROUTES)[RouteName] & { name: RouteName };

const ROUTE_NAMES = Object.keys(ROUTES) as RouteName[];
export const API_ROUTES: ApiRoute[] = ROUTE_NAMES.map((name) => ({ name, ...ROUTES[name], ...ROUTE_SPECS[name] }));

export const readPathParam = (request: Request, name: string): string => String(request.params[name] ?? '');

/** The server's address as its users reach it, for absolute links. */
export const findPublicOrigin = ({ publicUrl }: Services, request: Request): string =>
  publicUrl?.replace(/\/+$/, '') ?? `${request.protocol}://${request.headers.host}`;

/** Returns the store and its live queue, or throws if this server cannot write. */
export function requireWritable(
  { writable }: Services,
  advice = 'Add to it with: flapscope import --lake',
): NonNullable<Services['writable']> {
  if (!writable) throw new UserError(`This server only reads a lake. ${advice}`, 405);
  return writable;
}

export function validate<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => `${path.join('.') || 'body'}: ${message}`);
  throw new UserError(problems.join('; '));
}

/** Throws unless the caller may use the route. Returns the validated query, narrowed to the window of any grant. */
export async function authorizeRequest(services: Services, route: RouteSpec, request: Request): Promise<object> {
  const { access, store } = services;
  const rights = access.findRights(request);
  if (route.right === 'none' || rights.includes(route.right)) return validate(route.query, request.query);
  const signedGrant = request.query.grant;
  if (typeof signedGrant !== 'string') throw explainMissingRight(request, rights, route.right);
  const grant = access.verifyGrant(signedGrant);
  const cluster = route.grantable && (await store.findCluster(readPathParam(request, 'cluster')));
  if (!cluster || cluster.key !== grant.cluster || cluster.created !== grant.created)
    throw new UserError('This share link only shows one cluster, read-only.', 403);
  const query: WindowQuery = validate(route.query, request.query);
  const window = { from: Math.max(query.from ?? 0, grant.from), to: Math.min(query.to ?? Infinity, grant.to) };
  if (window.from > window.to) throw new UserError('This share link does not cover that time.', 403);
  return { ...query, ...window, isGranted: true };
}

/** Has the judging thread answer a request, and sends the bytes that it returns. */
async function answerInThread(services: Services, route: RouteName, input: HandlerInput): Promise<void> {
  const { cluster, query, request, response } = input;
  const pathParams = mapValues({ ...request.params }, String);
  const origin = findPublicOrigin(services, request);
  const answer = await services.judging.call('answer', route, { cluster, query, pathParams, origin });
  if (answer.fileName) response.attachment(answer.fileName);
  const type = String(response.type(answer.extension).get('Content-Type'));
  // Express names the character set by itself only for some types of text.
  if (answer.isText && !type.includes('charset')) response.type(`${type}; charset=utf-8`);
  response.send(Buffer.from(answer.bytes.buffer));
}

/** A route that is not among `handlers` has its handler in the judging thread. */
export function serveApiRoute(services: Services, route: ApiRoute, handlers: Partial<Handlers>): RequestHandler {
  const ownHandler = handlers[route.name] as ((input: HandlerInput) => Promise<unknown>) | undefined;
  const handler = ownHandler ?? ((input: HandlerInput) => answerInThread(services, route.name, input));
  return async (request, response) => {
    const query = await authorizeRequest(services, route, request);
    const body = route.body instanceof z.ZodType ? validate(route.body, await receiveJson(request)) : undefined;
    // Queries to a lake stop if the caller disconnects. 499 is nginx's status for "client closed request".
    const cancellation = new AbortController();
    response.set('Cache-Control', 'no-store').on('close', () => {
      if (!response.writableFinished) cancellation.abort(new UserError('The request was cancelled.', 499));
    });
    const { signal } = cancellation;
    const pathParam = (name: string): string => readPathParam(request, name);
    const input = { cluster: pathParam('cluster'), pathParam, query, body, request, response, signal } as HandlerInput;
    const result = await requestCancellation.run(signal, () => handler(input));
    if (result !== undefined) response.json(result);
  };
}
