// What a handler in the judging thread receives and returns, and the bytes that the main thread gets from it.
import type { CollectorStatus } from '../../../shared/api/overview-responses';
import type { RouteResponse } from '../../../shared/api/route-schemas';
import type { RouteName } from '../../../shared/api/routes';
import type { WindowReport } from '../../evaluate/evaluator';
import type { HandlerInput } from '../handler-types';

export type QueryInput<N extends RouteName = RouteName> = Pick<HandlerInput<N>, 'cluster' | 'query' | 'pathParam'> & {
  /** The server's address as its users reach it. */
  origin: string;
};

/** The same without a function, which cannot be sent to another thread. */
export type QueryRequest = Omit<QueryInput, 'pathParam'> & { pathParams: Record<string, string> };

/** A response other than JSON. With a `fileName`, a browser saves it. */
export class FileResponse {
  constructor(
    readonly extension: string,
    readonly content: string | Uint8Array,
    readonly fileName?: string,
  ) {}
}

export type QueryHandlers = { [N in RouteName]: (input: QueryInput<N>) => Promise<RouteResponse<N> | FileResponse> };
export type CollectorLookup = (windowReport: WindowReport) => Promise<CollectorStatus[]>;

/** A response that is ready to be sent. */
export interface Answer {
  /** They have their buffer to themselves, so that it can be moved to the main thread. */
  bytes: Uint8Array;
  /** Stands for the content's type. */
  extension: string;
  isText: boolean;
  fileName?: string;
}

export function serialiseAnswer(response: unknown): Answer {
  const { extension, content, fileName } =
    response instanceof FileResponse ? response : new FileResponse('json', JSON.stringify(response));
  const isText = typeof content === 'string';
  return { bytes: isText ? new TextEncoder().encode(content) : new Uint8Array(content), extension, isText, fileName };
}
