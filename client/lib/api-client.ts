// Calls to the server's API. In an exported file, the responses come from the file instead.
import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { isEqual, pick } from 'es-toolkit';
import type { QueryParamName, RouteResponse } from '../../shared/api/route-schemas';
import { ROUTES, offlineKey, type Right, type RouteName, type UrlParams } from '../../shared/api/routes';
import type { ServerInfo } from '../../shared/api/server-responses';
import { UserError } from '../../shared/lib/errors';
import { offlineData } from './environment';
import { parseServerJson, toServerJson, toServerParams, toServerUrl } from './server-text';
import { readToken } from './token';
import { readUrlParams } from './url-state';

type PathParamName = 'cluster' | 'name' | 'id';
export type ApiParams<N extends RouteName> = Partial<Record<PathParamName | (QueryParamName<N> & string), string>>;
/** `token` is sent instead of the one with which the user signed in. */
type RequestOptions = { body?: object; signal?: AbortSignal; token?: string };

/** What a response is about, apart from its window: a cluster, an operator's name, an object's key, and so on. */
const IDENTITY_PARAMS = ['cluster', 'id', 'name', 'key', 'by', 'q'];

export const getAuthHeaders = (token = readToken()): Record<string, string> =>
  token ? { authorization: `Bearer ${token}` } : {};

const readJson = async (response: Response): Promise<unknown> => parseServerJson(await response.text());

/** Flapscope gives a reason with each refusal. oauth-proxy answers with its login page once a session has ended. */
const explainStatus = (status: number): string =>
  status === 401 || status === 403
    ? 'A proxy in front of Flapscope refused the request. Reload the page to log in again.'
    : `The server answered ${status}.`;

/** Sends a request, with the signed permission (`grant`) of a shared link if any. A failure is thrown as a UserError. */
export async function sendRequest<N extends RouteName>(route: N, params: ApiParams<N>, options?: RequestOptions) {
  const { body, signal, token } = options ?? {};
  const headers = { ...getAuthHeaders(token), ...(body && { 'content-type': 'application/json' }) };
  const init = { method: ROUTES[route].method.toUpperCase(), headers, signal, body: body && toServerJson(body) };
  const response = await fetch(toServerUrl(route, { ...params, grant: readUrlParams().grant }), init).catch(() => {
    throw new UserError('The Flapscope server cannot be reached.', 0);
  });
  if (response.ok) return response;
  const { error } = (await readJson(response).catch(() => ({}))) as { error?: string };
  throw new UserError(error ?? explainStatus(response.status), response.status);
}

export async function callApi<N extends RouteName>(route: N, params: ApiParams<N> = {}, options?: RequestOptions) {
  const json: unknown = offlineData
    ? offlineData.answers[offlineKey(route, toServerParams(params))]
    : await readJson(await sendRequest(route, params, options));
  if (json === undefined)
    throw new UserError('This view is not part of the exported file. It needs a Flapscope server.', 404);
  // Validating a response would take as long as drawing it. A test checks the server against the schemas instead.
  return json as RouteResponse<N>;
}

interface QueryOptions<N extends RouteName> {
  enabled?: boolean;
  /** How soon to fetch again, given the latest response; false for never. */
  refreshMs?: (data: RouteResponse<N> | undefined) => number | false;
}

export function useApi<N extends RouteName>(route: N, params: ApiParams<N> = {}, options?: QueryOptions<N>) {
  const identity = pick(params as UrlParams, IDENTITY_PARAMS);
  return useQuery<RouteResponse<N>>({
    // The grant decides what the server answers, although it is not among the parameters.
    queryKey: [route, params, readUrlParams().grant],
    queryFn: ({ signal }) => callApi(route, params, { signal }),
    enabled: options?.enabled,
    meta: identity,
    // The previous response stays on the screen while another window of the same thing loads.
    placeholderData: (previous, previousQuery) => (isEqual(previousQuery?.meta, identity) ? previous : undefined),
    refetchInterval: ({ state }) => options?.refreshMs?.(state.data) ?? false,
  });
}

/** Runs calls that change data on the server, and then reloads all queries. */
export function useApiMutation() {
  const queryClient = useQueryClient();
  const { mutate, isPending, error } = useMutation({
    mutationFn: (change: () => Promise<unknown>) => change(),
    onSuccess: () => void queryClient.invalidateQueries(),
  });
  return { runChange: mutate, isPending, error };
}

/** What the server says about itself and the user. An exported file has no server. */
export const useServerInfo = (): ServerInfo | undefined => useApi('server', {}, { enabled: !offlineData }).data;

/** The URL's grant, if the user reads by it. For someone with the read right, a grant limits nothing. */
export const useGrantInUse = (): ServerInfo['grant'] => useServerInfo()?.grant;

/** Whether the user has this right and the server is not read-only. */
export function useMayChangeData({ needs }: { needs: Right }): boolean {
  const server = useServerInfo();
  return Boolean(server && !server.readOnly && server.rights.includes(needs));
}
