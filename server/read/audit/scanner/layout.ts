// The numbers that the scanner's two languages exchange. Both TypeScript and AssemblyScript compile this file.

/** Each slot holds the place of one value of the scanned event. `wanted-fields.ts` gives the key behind each. */
export enum Slot {
  /** Stands for every value that is only checked. */
  None,
  Event,
  Kind,
  ApiVersion,
  Items,
  AuditId,
  Stage,
  RequestUri,
  Verb,
  User,
  Username,
  ImpersonatedUser,
  UserAgent,
  ObjectRef,
  Resource,
  Namespace,
  Name,
  ApiGroup,
  ResourceVersion,
  Subresource,
  ResponseStatus,
  Code,
  RequestObject,
  RequestDryRun,
  RequestMetadata,
  RequestAnnotations,
  RequestLeader,
  ResponseObject,
  ResponseKind,
  ReceivedTimestamp,
  StageTimestamp,
  /** No key fills this one. TypeScript derives its value. */
  Manager,
  /** The number of slots. */
  Count,
}

/** What a cell of a row can hold, named as in `Write` and `FormerRequest`. The store's schema orders the cells. */
export enum Cell {
  at,
  latency,
  auditId,
  request,
  formerRequest,
  verb,
  user,
  manager,
  object,
  subresource,
  code,
  sentVersion,
  resultVersion,
  shape,
  partial,
  heartbeat,
  path,
  line,
}

/** What a scanned object is. */
export enum Scanned {
  /** It is left to the plain parser. */
  Other,
  /** A webhook's batch of events. */
  List,
  /** It shows only that the log covers its time: it is of a read, or of a request that has not ended. */
  CountedEvent,
  /** A write whose row the scanner can encode, unless it turns out to need a body or its status message. */
  PlainWrite,
  /** Any other event. */
  ParsedEvent,
}

/** What the scanner returns in place of an address, for text that it leaves to the plain parser. */
export const DECLINED = 0;
/** The scanner loads and stores this many bytes at once, so each block of its memory needs as many to spare. */
export const VECTOR_BYTES = 16;
/** How much text the scanner takes at once. The plain parser takes no longer line either. */
export const MAX_TEXT_BYTES = 8 * 1024 * 1024;
/** A longer text does not count as plain. This bounds the size of a row. */
export const MAX_PLAIN_BYTES = 2048;
