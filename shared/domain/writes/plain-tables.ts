// Lets a reader encode writes itself, which spares it making an object and strings for each.
import type { Write } from '../facts';

/** Pairs a request's hash with one that an earlier release may have stored for it. */
export interface FormerRequest {
  at: number;
  request: number;
  formerRequest: number;
}

/** Takes lines of tab-separated cells. A cell is printable ASCII without escapes, a boolean is 0 or 1, and null is empty. */
export interface PlainTable<Field extends string> {
  /** What each cell of a row holds, in order. */
  readonly fields: readonly Field[];
  /** The bytes are whole rows, and may be overwritten once this returns. */
  addRows(bytes: Uint8Array): void;
}

export type WriteField = Exclude<keyof Write, 'formerRequests'>;

export interface PlainWriteSink {
  writes: PlainTable<WriteField>;
  formerRequests: PlainTable<keyof FormerRequest>;
  /** Must be given the time of each write. */
  extendSpan(at: number): void;
}
