// Finds where a JSON value ends without parsing it. List items are parsed one by one: memory stays small, each has
// its own line number, and a list that is cut off still gives the items before the cut.
import { formatNumber } from '../../shared/format/words';
import { errorMessage } from '../../shared/lib/errors';
import { Document, LIST_KEYS } from './documents';
import { LIMITS, mebibytes } from './limits';
import type { Block, Extractor, Opener, ReadContext } from './read-context';

/** An object or an array of objects, perhaps behind the node name that `oc adm node-logs` adds. */
const START = /^\s*(?:[\w.-]{1,253} (?=\{"))?(?=\{\s*(?:"|$)|\[\s*(?:\{|$))/;
const CONTINUATION = /^\s*(?:["{}[\],:\d-]|true|false|null|$)/;
const LIST_OPENING = new RegExp(`"(?:${LIST_KEYS.join('|')})"\\s*:\\s*$`);
const EMBEDDED = /\{ ?"/;
const STRUCTURE = /["{}[\],]/g;

/** The index of the quote that closes the string opened at `start`, or -1. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let slashes = 0;
    while (text.charCodeAt(end - slashes - 1) === 92) slashes++;
    if (slashes % 2 === 0) return end;
  }
  return -1;
}

class JsonBlock implements Block {
  private readonly document: Document;
  private depth = 0;
  /** The depth just inside the array whose items are streamed, while it is open. */
  private listDepth = -1;
  private outer = '';
  private item: string | null = null;
  private itemLine = 0;
  private outerValues = 0;
  private firstLine = 0;
  private lastLine = 0;
  private done = false;
  private indented = false;
  private values = 0;

  constructor(
    private readonly reading: ReadContext,
    private readonly start: number,
    private readonly embedded = false,
  ) {
    this.document = new Document(reading, embedded);
  }

  take(text: string, line: number): string | null {
    const first = this.firstLine === 0;
    // A record that was cut must not swallow the next one.
    const newRecord =
      text[0] === '{' && this.depth !== this.listDepth && (this.indented || this.lastLine === this.firstLine);
    if (!first && (newRecord || !CONTINUATION.test(text))) return text;
    if (first) this.firstLine = line;
    else this.indented ||= /^\s/.test(text);
    this.lastLine = line;
    let kept = first ? this.start : 0;
    const keep = (end: number): void => {
      if (this.item === null) this.outer += text.slice(kept, end);
      else this.item += text.slice(kept, end);
      kept = end;
      if ((this.item ?? this.outer).length > LIMITS.documentSize) {
        this.reading.refuse(this.firstLine, `a JSON document is larger than ${mebibytes(LIMITS.documentSize)}`);
      }
    };
    for (let index = kept; ; index++) {
      STRUCTURE.lastIndex = index;
      if (!STRUCTURE.test(text)) break;
      index = STRUCTURE.lastIndex - 1;
      const mark = text[index];
      if (
        mark !== '}' &&
        mark !== ']' &&
        mark !== '"' &&
        this.depth !== this.listDepth &&
        ++this.values > LIMITS.documentValues
      ) {
        const most = formatNumber(LIMITS.documentValues);
        this.reading.refuse(this.firstLine, `a JSON document has over ${most} values`);
      }
      if (mark === ',') continue;
      if (mark === '"') {
        index = endOfString(text, index);
        if (index < 0) return '';
      } else if (mark === '{' || mark === '[') {
        if (this.depth === this.listDepth) {
          [kept, this.item, this.itemLine, this.outerValues] = [index, '', line, this.values];
        } else if (
          mark === '[' &&
          (this.depth === 0 || (this.depth === 1 && LIST_OPENING.test(text.slice(Math.max(0, index - 30), index))))
        ) {
          keep(index + 1);
          this.listDepth = this.depth + 1;
          if (this.outer.length < 2000)
            this.document.listKind = /"kind"\s*:\s*"(\w{1,80})List"/.exec(this.outer)?.[1] ?? '';
        }
        if (++this.depth > LIMITS.nesting && !this.embedded)
          this.reading.refuse(line, `JSON is nested over ${LIMITS.nesting} deep`);
      } else {
        if (this.depth-- === this.listDepth) [kept, this.listDepth] = [index, -1];
        else if (this.depth === this.listDepth) {
          keep(index + 1);
          this.parse(this.item ?? '', this.itemLine, (value) => this.document.item(value, this.itemLine));
          [this.item, this.values] = [null, this.outerValues];
        }
        if (this.depth > 0) continue;
        keep(index + 1);
        this.done = true;
        this.parse(this.outer, this.firstLine, (value) => this.document.end(value, this.firstLine));
        return text.slice(index + (text[index + 1] === ',' ? 2 : 1));
      }
    }
    if (this.depth !== this.listDepth) keep(text.length);
    return null;
  }

  end(): void {
    if (this.done || this.embedded) return;
    const from = this.item === null ? this.firstLine : this.itemLine;
    this.reading.skip(from, `the JSON is cut off${this.lastLine > from ? ` at line ${this.lastLine}` : ''}`);
  }

  private parse(text: string, line: number, hand: (value: unknown) => void): void {
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch (error) {
      // V8 quotes the text around the fault, which may be a secret.
      if (!this.embedded)
        this.reading.skip(line, `not valid JSON: ${errorMessage(error).replace(/, (?:\.{3})?".*/s, '')}`);
      return;
    }
    hand(value);
  }
}

export const openJson: Opener = (text, reading) => {
  const start = START.exec(text.slice(0, 2000))?.[0].length;
  return start === undefined ? null : new JsonBlock(reading, start);
};

/** Objects in the middle of a line of prose or behind a log prefix. */
export const extractJson: Extractor = (text, line, reading) => {
  let [left, rest] = ['', text];
  for (let start = rest.search(EMBEDDED); start >= 0; start = rest.search(EMBEDDED)) {
    const before = reading.records;
    const after = new JsonBlock(reading, start, true).take(rest, line) ?? '';
    left += rest.slice(0, reading.records > before ? start : rest.length - after.length);
    rest = after;
  }
  return left + rest;
};
