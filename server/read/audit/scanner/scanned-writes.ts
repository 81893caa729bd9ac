// Stores a plain write without parsing it. Plain means that it needs no body, and that a row can hold its texts as they
// are. What the write means is decided here by the functions that `readAuditEvent` uses, and the scanner encodes the row.
import { resourceName } from '../../../../shared/domain/object-keys';
import type { PlainTable, PlainWriteSink } from '../../../../shared/domain/writes/plain-tables';
import { isRefusalCode } from '../../../../shared/domain/writes/refusals';
import { WRITE_VERBS, findManager, hasDryRunQuery, isHeartbeat, usesBodies } from '../audit-event';
import { Cell, MAX_PLAIN_BYTES, Slot } from './layout';
import { readTime } from './scanned-times';
import {
  allocate,
  clear,
  fitsRow,
  getEnd,
  getPlainText,
  getStart,
  has,
  hasText,
  isPlainText,
  isText,
  memory,
  parseValue,
  replaceText,
  wasm,
} from './scanner';

/** No cell is longer than four plain texts, and only the object's key has more than one. */
const MAX_ROW_BYTES = 2 * Slot.Count * MAX_PLAIN_BYTES;
const VERBS = [...WRITE_VERBS];
const REQUIRED_TEXTS = [Slot.RequestUri, Slot.Username, Slot.Resource];
const COPIED_TEXTS = [
  Slot.AuditId,
  Slot.Username,
  Slot.UserAgent,
  Slot.Resource,
  Slot.Namespace,
  Slot.Name,
  Slot.ApiGroup,
  Slot.ResourceVersion,
  Slot.Subresource,
];
const CODE_DIGITS = 3;
const ZERO = '0'.charCodeAt(0);

type Table = PlainTable<keyof typeof Cell>;

/** Collects the rows of one table in the scanner's memory. */
class RowBuffer {
  private readonly cells = allocate(Object.keys(Cell).length);
  private readonly start = allocate(2 * MAX_ROW_BYTES);
  private end = this.start;
  private fields: Table['fields'] = [];

  add(table: Table): void {
    if (table.fields !== this.fields) {
      this.fields = table.fields;
      for (const [index, field] of table.fields.entries()) memory[this.cells + index] = Cell[field];
    }
    this.end = wasm.appendRow(this.end, this.cells, this.fields.length);
    if (this.end - this.start > MAX_ROW_BYTES) this.flush(table);
  }

  flush(table: Table): void {
    const { start, end } = this;
    this.end = start;
    if (end > start) table.addRows(memory.subarray(start, end));
  }
}

const writeRows = new RowBuffer();
const formerRequestRows = new RowBuffer();
const PATH = allocate(MAX_PLAIN_BYTES);

/** Returns the HTTP status, or null unless it is a number of three digits. */
function readCode(): number | null {
  const start = getStart(Slot.Code);
  if (start === 0 || getEnd(Slot.Code) - start !== CODE_DIGITS) return null;
  let code = 0;
  for (let at = start; at < start + CODE_DIGITS; at++) {
    const digit = (memory[at] ?? 0) - ZERO;
    if (digit < 0 || digit > 9) return null;
    code = code * 10 + digit;
  }
  return code;
}

/** Returns the URI, or null if it is not plain. An API server escapes each `&`, so escapes are undone. */
function readUri(): string | null {
  if (isPlainText(Slot.RequestUri)) return getPlainText(Slot.RequestUri);
  const uri = parseValue(Slot.RequestUri);
  if (typeof uri !== 'string' || !fitsRow(uri)) return null;
  replaceText(Slot.RequestUri, uri);
  return uri;
}

const hasPlainTexts = (): boolean => REQUIRED_TEXTS.every(hasText) && COPIED_TEXTS.every(isPlainText);

/** Writes the rows of one file. `flush` must be called before another instance is made. */
export class PlainWrites {
  /** `path` must be a text that `fitsRow`. */
  constructor(
    private readonly sink: PlainWriteSink,
    path: string,
  ) {
    wasm.setPath(PATH, memory.write(path, PATH));
  }

  /** Adds the scanned event, which has an ID. Returns false, and adds nothing, unless it is a plain write. */
  add(at: number, line: number): boolean {
    const verb = VERBS.find((word) => isText(Slot.Verb, word));
    if (!verb || !isText(Slot.Stage, 'ResponseComplete') || !hasPlainTexts()) return false;
    if (has(Slot.ImpersonatedUser) || has(Slot.RequestDryRun)) return false;
    const [uri, code, receivedAt] = [readUri(), readCode(), readTime(Slot.ReceivedTimestamp)];
    // The request's hash is of its path with percent signs decoded, which the scanner does not do.
    if (uri === null || code === null || receivedAt === null || uri.includes('%') || hasDryRunQuery(uri)) return false;

    const resource = resourceName(getPlainText(Slot.Resource), getPlainText(Slot.ApiGroup));
    const [subresource, agent] = [getPlainText(Slot.Subresource), getPlainText(Slot.UserAgent)];
    const heartbeat = has(Slot.RequestLeader) || isHeartbeat(resource, getPlainText(Slot.Name), subresource, agent);
    const hasBody = has(Slot.RequestObject) || has(Slot.ResponseObject);
    if (!heartbeat && (isRefusalCode(code) || (hasBody && usesBodies(verb, resource, code)))) return false;

    replaceText(Slot.Manager, findManager(uri, agent));
    if (resource === 'namespaces') clear(Slot.Namespace);
    if (verb !== 'update' || isText(Slot.ResourceVersion, '0')) clear(Slot.ResourceVersion);
    const partial = subresource === 'scale' || verb === 'patch';
    const hasFormerRequest = wasm.setWrite(at, at - receivedAt, code, line, partial, heartbeat);
    writeRows.add(this.sink.writes);
    if (hasFormerRequest) formerRequestRows.add(this.sink.formerRequests);
    this.sink.extendSpan(at);
    return true;
  }

  flush(): void {
    try {
      writeRows.flush(this.sink.writes);
    } finally {
      formerRequestRows.flush(this.sink.formerRequests);
    }
  }
}
