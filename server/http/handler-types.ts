// What the handler of an API route receives and returns.
import type { Request, Response } from 'express';
import type { z } from 'zod';
import type { RouteResponse, RouteSpecs } from '../../shared/api/route-schemas';
import type { RouteName } from '../../shared/api/routes';
import type { LiveQueue } from '../ingest/live-queue';
import type { EmbeddedStore } from '../store/embedded-store';
import type { Store } from '../store/store';
import type { Access } from './access';
import type { JudgingSchedule } from './alerts/judging-schedule';
import type { JudgingThread } from './judging/judging-thread';

/** The parts and settings of the server that all handlers use. */
export interface Services {
  /** The embedded store or the lake. The main thread asks it only for what is small, such as a cluster's record. */
  store: Store;
  judging: JudgingThread;
  /** The store that this server writes to, with its queue of live data. Null if the server only reads a lake. */
  writable: { store: EmbeddedStore; liveQueue: LiveQueue } | null;
  /** Null for a lake, which has no live clusters. */
  schedule: JudgingSchedule | null;
  access: Access;
  version: string;
  /** Whether the store is deleted when the process ends. */
  temporary: boolean;
  /** In bytes. */
  maxUploadBytes: number;
  /** With no slash at its end. */
  publicUrl?: string;
}

/** An authorized request, with its query and body validated against the route's schemas. */
export interface HandlerInput<N extends RouteName = RouteName> {
  cluster: string;
  pathParam: (name: string) => string;
  query: z.output<RouteSpecs[N]['query']>;
  body: RouteSpecs[N] extends { body: infer B extends z.ZodType } ? z.output<B> : undefined;
  request: Request;
  response: Response;
  /** Aborted if the caller disconnects before the response is complete. */
  signal: AbortSignal;
}

/** A handler returns the body of its JSON response, or nothing if it has sent a response itself. */
export type Handlers = { [N in RouteName]: (input: HandlerInput<N>) => Promise<RouteResponse<N> | void> };
