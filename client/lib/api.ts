import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { RouteResponse } from '../../shared/api/route-schemas';
import { ROUTES, offlineKey, routeUrl, type Right, type RouteName, type UrlParams } from '../../shared/api/routes';
import { UserError } from '../../shared/lib/errors';
import { offline } from './place';

const TOKEN = 'flapscope-token';

export const saveToken = (token: string): void => sessionStorage.setItem(TOKEN, token);

export function credentials(): Record<string, string> {
  try {
    const token = sessionStorage.getItem(TOKEN);
    return token ? { authorization: `Bearer ${token}` } : {};
  } catch {
    // A frame on another site may have no storage.
    return {};
  }
}

export async function request(
  name: RouteName,
  params: UrlParams,
  { body, signal }: { body?: object; signal?: AbortSignal } = {},
): Promise<Response> {
  const grant = new URLSearchParams(location.search).get('grant') ?? undefined;
  const headers = { ...credentials(), ...(body ? { 'content-type': 'application/json' } : {}) };
  const init = { method: ROUTES[name].method.toUpperCase(), headers, signal, body: body && JSON.stringify(body) };
  const response = await fetch(routeUrl(name, { ...params, grant }), init).catch(() => {
    throw new UserError('The Flapscope server cannot be reached.', 0);
  });
  if (response.ok) return response;
  const { error } = (await response.json().catch(() => ({}))) as { error?: string };
  throw new UserError(error ?? `The server answered ${response.status}.`, response.status);
}

export async function call<N extends RouteName>(
  name: N,
  params: UrlParams = {},
  options?: Parameters<typeof request>[2],
): Promise<RouteResponse<N>> {
  const answer: unknown = offline
    ? offline.responses[offlineKey(name, params)]
    : await (await request(name, params, options)).json();
  if (answer === undefined)
    throw new UserError('This view is not part of the exported file. It needs a Flapscope server.', 404);
  // Not parsed by its schema: that takes as long as drawing it. A test holds the server to the schemas.
  return answer as RouteResponse<N>;
}

export function useApi<N extends RouteName>(
  name: N,
  params: UrlParams = {},
  {
    enabled = true,
    every,
  }: { enabled?: boolean; every?: (answer: RouteResponse<N> | undefined) => number | false } = {},
): UseQueryResult<RouteResponse<N>> {
  return useQuery<RouteResponse<N>>({
    queryKey: [name, params],
    queryFn: ({ signal }) => call(name, params, { signal }),
    enabled,
    // The old picture stays up while another window of the same thing loads.
    placeholderData: (previous, query) => {
      const earlier = query?.queryKey[1] as UrlParams | undefined;
      return ['cluster', 'name', 'key', 'by'].every((key) => earlier?.[key] === params[key])
        ? keepPreviousData(previous)
        : undefined;
    },
    refetchInterval: ({ state }) => every?.(state.data) ?? false,
  });
}

/** Whether the caller may change the store in this way. */
export function useCan(right: Right): boolean {
  const { data } = useApi('server', {}, { enabled: !offline });
  return Boolean(data && !data.readOnly && data.rights.includes(right));
}
