import type { Request, Response } from 'express';
import type { z } from 'zod';
import type { Answer, RouteName, Routes } from '../../shared/api';
import type { Inbox } from '../analysis/inbox';
import type { Workspace } from '../analysis/workspace';
import type { EmbeddedStore } from '../store/embedded';
import type { Access } from './access';

/** What the routes work with. */
export interface Services {
  workspace: Workspace;
  /** Null where the server only reads a lake. */
  owned: { store: EmbeddedStore; inbox: Inbox } | null;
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
  query: z.output<Routes[N]['query']>;
  body: Routes[N] extends { body: infer B extends z.ZodType } ? z.output<B> : undefined;
  request: Request;
  response: Response;
  /** Aborted when the caller gives up. */
  signal: AbortSignal;
}

/** A handler returns its JSON answer, or nothing if it has answered by itself. */
export type Handlers<Names extends RouteName = RouteName> = {
  [N in Names]: (call: Call<N>) => Promise<Answer<N> | void>;
};

export const originOf = ({ publicUrl }: Services, request: Request): string =>
  publicUrl?.replace(/\/+$/, '') ?? `${request.protocol}://${request.headers.host}`;
