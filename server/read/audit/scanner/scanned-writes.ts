// Stores a plain write without parsing it. Plain means that it needs no body, and that a row can hold its texts as they
// are. The functions that `readAuditEvent` uses decide here what the write means, and the scanner encodes the row.
import { resourceName } from '../../../../shared/domain/object-keys';
import type { PlainTable, PlainWriteSink } from '../../../../shared/domain/writes/plain-tables';
import { isRefusalCode } from '../../../../shared/domain/writes/refusals';
import { findManager, hasDryRunQuery, isHeartbeat, usesBodies } from '../audit-event';
import { Cell, MAX_PLAIN_BYTES, Slot } from './layout';
import { readTime } from './scanned-times';
import { allocate, fitsRow, getPlainText, has, isPlainText, memory, parseValue, replaceText, wasm } from './scanner';

/** A row holds the file's path, a few numbers, and the texts of fewer than half of the slots. */
const MAX_ROW_BYTES = Slot.Count * MAX_PLAIN_BYTES;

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

/** Returns the URI, or null if it is not plain. An API server escapes each `&`, so escapes are undone. */
function readUri(): string | null {
  if (isPlainText(Slot.RequestUri)) return getPlainText(Slot.RequestUri);
  const uri = parseValue(Slot.RequestUri);
  if (typeof uri !== 'string' || !fitsRow(uri)) return null;
  replaceText(Slot.RequestUri, uri);
  return uri;
}

const needsBody = (resource: string): boolean =>
  (has(Slot.RequestObject) || has(Slot.ResponseObject)) &&
  usesBodies(getPlainText(Slot.Verb), resource, wasm.readCode());

/** Writes the rows of one file. `flush` must be called before another instance is made. */
export class PlainWrites {
  /** `path` must be a text that `fitsRow`. */
  constructor(
    private readonly sink: PlainWriteSink,
    path: string,
  ) {
    wasm.setPath(PATH, memory.write(path, PATH));
  }

  /** Adds the event, which was scanned as a `PlainWrite`. Returns false, and adds nothing, if it has to be parsed. */
  add(at: number, line: number): boolean {
    const uri = readUri();
    const receivedAt = readTime(Slot.ReceivedTimestamp);
    // The request's hash is of its path with percent signs decoded, which the scanner does not do.
    if (uri === null || receivedAt === null || uri.includes('%') || hasDryRunQuery(uri)) return false;

    const resource = resourceName(getPlainText(Slot.Resource), getPlainText(Slot.ApiGroup));
    const agent = getPlainText(Slot.UserAgent);
    const heartbeat =
      has(Slot.RequestLeader) || isHeartbeat(resource, getPlainText(Slot.Name), getPlainText(Slot.Subresource), agent);
    if (!heartbeat && (isRefusalCode(wasm.readCode()) || needsBody(resource))) return false;

    replaceText(Slot.Manager, findManager(uri, agent));
    const hasFormerRequest = wasm.setWrite(at, at - receivedAt, line, heartbeat);
    writeRows.add(this.sink.writes);
    if (hasFormerRequest) formerRequestRows.add(this.sink.formerRequests);
    this.sink.extendSpan(at);
    return true;
  }

  flush(): void {
    writeRows.flush(this.sink.writes);
    formerRequestRows.flush(this.sink.formerRequests);
  }
}
