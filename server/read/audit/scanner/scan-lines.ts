// Reads audit lines from their bytes, and gives exactly what `readAuditLine` would. The scanner checks that a line is
// valid JSON. A read is then only counted, a plain write becomes a row, and only what is left is parsed.
import { asObject } from '../../../../shared/lib/json-values';
import { LINE_FEED } from '../../io/bytes';
import type { ReadContext } from '../../read-context';
import { readAuditEvent } from '../audit-event';
import { measureNodeName } from '../audit-line';
import { DECLINED, MAX_TEXT_BYTES, Scanned, Slot } from './layout';
import { readTime } from './scanned-times';
import { PlainWrites } from './scanned-writes';
import {
  TEXT,
  fitsRow,
  getEnd,
  getPlainText,
  getStart,
  has,
  isPlainText,
  loadText,
  memory,
  parseEventWithout,
  parseValue,
  startsWith,
  wasm,
} from './scanner';

const OPEN_BRACE = 0x7b;
const MAX_NODE_PREFIX_BYTES = 256;

const isEvent = (scanned: Scanned): boolean => scanned !== Scanned.Other && scanned !== Scanned.List;

/** A response that is the object takes the place of the request's body, of which only two fields then matter. */
function isRequestBodyUnused(): boolean {
  if (!has(Slot.RequestObject) || has(Slot.RequestDryRun) || has(Slot.RequestLeader)) return false;
  const hasKnownKind = isPlainText(Slot.ResponseKind) && getPlainText(Slot.ResponseKind) !== 'Status';
  return hasKnownKind && startsWith(Slot.ResponseObject, '{');
}

/** Reads the audit lines of one buffer. It uses the thread's only scanner, so `finish` must come before any `await`. */
export class LineScanner {
  private readonly plainWrites: PlainWrites | undefined;
  private readonly isLoaded: boolean;

  constructor(
    private readonly lines: Buffer,
    private readonly context: ReadContext,
  ) {
    const { sink, path } = context;
    this.isLoaded = lines.length <= MAX_TEXT_BYTES;
    if (this.isLoaded) loadText(lines);
    if (sink.plainWrites && fitsRow(path)) this.plainWrites = new PlainWrites(sink.plainWrites, path);
  }

  /** Reads the line at `start` and returns where the next begins. Returns null, and reads nothing, if it declines. */
  readLine(start: number, line: number): number | null {
    const eventStart = TEXT + start + this.measurePrefix(start);
    if (!this.isLoaded || memory[eventStart] !== OPEN_BRACE) return null;
    const end = wasm.scanEvent(eventStart);
    if (end === DECLINED || memory[end] !== LINE_FEED) return null;
    const scanned = wasm.classify();
    if (isEvent(scanned)) this.readEvent(scanned, line);
    else if (scanned === Scanned.Other || !this.readList(line)) return null;
    return end + 1 - TEXT;
  }

  finish(): void {
    this.plainWrites?.flush();
  }

  private measurePrefix(start: number): number {
    const { lines } = this;
    return lines[start] === OPEN_BRACE
      ? 0
      : measureNodeName(lines.toString('latin1', start, start + MAX_NODE_PREFIX_BYTES));
  }

  /** Reads a webhook's batch. Returns false, and reads nothing, unless each item is an event that the scanner takes. */
  private readList(line: number): boolean {
    if (!startsWith(Slot.Items, '[')) return false;
    const [firstItem, closingBracket] = [getStart(Slot.Items) + 1, getEnd(Slot.Items) - 1];
    const itemStarts: number[] = [];
    for (let start = firstItem; start < closingBracket;) {
      const end = wasm.scanEvent(start);
      if (end === DECLINED || !isEvent(wasm.classify())) return false;
      itemStarts.push(start);
      start = end + ','.length;
    }
    for (const start of itemStarts) {
      wasm.scanEvent(start);
      this.readEvent(wasm.classify(), line);
    }
    return this.context.acceptRecords('audit', 0);
  }

  private readEvent(scanned: Scanned, line: number): void {
    const { context } = this;
    const at = scanned === Scanned.ParsedEvent ? null : readTime(Slot.StageTimestamp);
    const isTimely = at !== null && at <= (context.options.notAfter ?? at);
    if (isTimely && (scanned === Scanned.CountedEvent || this.plainWrites?.add(at, line))) {
      context.extendCoverage('writes', at, line);
      context.acceptRecords('audit');
    } else {
      const event = isRequestBodyUnused() ? parseEventWithout(Slot.RequestObject) : parseValue(Slot.Event);
      readAuditEvent(asObject(event), line, context);
    }
  }
}
