import type { Request, Response } from 'express';
import type { z } from 'zod';
import type { RouteResponse, RouteSpecs } from '../../shared/api/route-schemas';
import type { RouteName } from '../../shared/api/routes';
import type { Evaluator } from '../evaluate/evaluator';
import type { LiveQueue } from '../ingest/live-queue';
import type { EmbeddedStore } from '../store/embedded-store';
import type { Access } from './access';

/** What the routes work with. */
export interface Services {
  workspace: Evaluator;
  /** Null where the server only reads a lake. */
  owned: { store: EmbeddedStore; inbox: LiveQueue } | null;
  access: Access;
  version: string;
  /** The store ends with the process. */
  temporary: boolean;
  uploadLimit: number;
  publicUrl?: string;
}

/** A request that has been let in and checked. */
export interface Call<N extends RouteName> {
  cluster: string;
  param: (name: string) => string;
  query: z.output<RouteSpecs[N]['query']>;
  body: RouteSpecs[N] extends { body: infer B extends z.ZodType } ? z.output<B> : undefined;
  request: Request;
  response: Response;
  /** Aborted when the caller gives up. */
  signal: AbortSignal;
}

/** A handler returns its JSON answer, or nothing if it has answered by itself. */
export type Handlers<Names extends RouteName = RouteName> = {
  [N in Names]: (call: Call<N>) => Promise<RouteResponse<N> | void>;
};

export const originOf = ({ publicUrl }: Services, request: Request): string =>
  publicUrl?.replace(/\/+$/, '') ?? `${request.protocol}://${request.headers.host}`;
