// Finds where a JSON value ends without parsing it. List items are parsed one by one: memory stays small, each has
// its own line number, and a list that is cut off still gives the items before the cut.
import { formatNumber } from '../../../shared/format/values';
import { errorMessage } from '../../../shared/lib/errors';
import { LIMITS, TOO_DEEP } from '../io/read-limits';
import type { ReadContext } from '../read-context';
import { readCutOperator } from './cut-json';
import { findObjectEnd, findStringEnd } from './json-scanning';
import { LIST_KEYS, ParsedDocument } from './parsed-document';
import type { TextBlock } from './text-block';

/** Matches what precedes an object or an array of objects: spaces, and the node name that `oc adm node-logs` adds. */
const JSON_PREFIX = /^\s*(?:[\w.-]{1,253} (?=\{"))?(?=\{\s*(?:"|$)|\[\s*(?:\{|$))/;
const CONTINUATION_LINE = /^\s*(?:["{}[\],:\d-]|true|false|null|$)/;
const INDENTED = /^\s/;
const BEFORE_VALUE = new Set(['[', ',', ':']);
const AFTER_VALUE = /^\s*[,\]}]/;
const ENDS_WITH_LIST_KEY = new RegExp(`"(?:${LIST_KEYS.join('|')})"\\s*:\\s*$`);
const LIST_KIND = /"kind"\s*:\s*"(\w{1,80})List"/;
const OBJECT_START = /\{ ?"/;
/** Matches the part of a V8 syntax error that quotes the text around the fault, which may hold a secret. */
const QUOTED_SOURCE = /, (?:\.{3})?".*/s;
/** How far into a line or a document its start and its kind are looked for. */
const MAX_HEAD_LENGTH = 2000;
const MAX_LIST_KEY_LENGTH = 30;

class JsonBlock implements TextBlock {
  private readonly document: ParsedDocument;
  private depth = 0;
  /** The depth just inside the array whose items are parsed one by one, or -1 while no such array is open. */
  private listDepth = -1;
  /** The text of the document without those items. */
  private outerText = '';
  private item: { text: string; line: number; valuesBefore: number } | null = null;
  /** How much of the current line has been copied to the item or to `outerText`. */
  private copiedTo = 0;
  private values = 0;
  private firstLine = 0;
  private lastLine = 0;
  private isIndented = false;
  /** The last line that was not blank. */
  private lastText = '';
  /** A line with one whole object. Only the next line shows whether it is a value of this document or a new record. */
  private undecided: { text: string; line: number } | null = null;

  constructor(
    private readonly context: ReadContext,
    private readonly startColumn: number,
    private readonly isEmbedded = false,
  ) {
    this.document = new ParsedDocument(context, isEmbedded);
  }

  addLine(text: string, line: number): string | null {
    if (this.firstLine === 0) return this.scanLine(text, line);
    if (this.undecided) {
      if (!text.trim()) return null;
      if (!AFTER_VALUE.test(text)) return text;
      this.scanLine(this.undecided.text, this.undecided.line);
      this.undecided = null;
    }
    if (!CONTINUATION_LINE.test(text)) return text;
    // A record that was cut off must not swallow the next one, which begins with a brace in the first column.
    if (text[0] === '{' && this.depth !== this.listDepth) {
      if (!BEFORE_VALUE.has(this.lastText.trimEnd().slice(-1))) return text;
      if (this.isIndented || this.lastLine === this.firstLine) {
        const end = findObjectEnd(text, 0);
        if (end === undefined) return text;
        const after = text.slice(end);
        if (after.trim() === '') {
          this.undecided = { text, line };
          return null;
        }
        if (!AFTER_VALUE.test(after)) return text;
      }
    }
    this.isIndented ||= INDENTED.test(text);
    return this.scanLine(text, line);
  }

  end(): void {
    if (this.depth === 0 || this.isEmbedded) return;
    const line = this.item?.line ?? this.firstLine;
    this.context.skip(line, `the JSON is cut off${this.lastLine > line ? ` at line ${this.lastLine}` : ''}`);
    readCutOperator(this.item?.text ?? this.outerText, this.document.itemKind, line, this.context);
    if (this.undecided) new JsonBlock(this.context, 0).addLine(this.undecided.text, this.undecided.line);
  }

  private scanLine(text: string, line: number): string | null {
    if (text.trimEnd()) this.lastText = text;
    this.copiedTo = this.firstLine > 0 ? 0 : this.startColumn;
    this.firstLine ||= line;
    this.lastLine = line;
    for (let index = this.copiedTo; index < text.length; index++) {
      const character = text[index];
      if (character === '"') index = findStringEnd(text, index);
      else if (character === ',') this.countValue();
      else if (character === '{' || character === '[') this.openBracket(text, index);
      else if ((character === '}' || character === ']') && this.closeBracket(text, index))
        return text.slice(index + (text[index + 1] === ',' ? 2 : 1));
      // A string that does not end in its line means that the document is cut off.
      if (index < 0) return '';
    }
    if (this.depth !== this.listDepth) this.copyText(text, text.length);
    return null;
  }

  private openBracket(text: string, index: number): void {
    this.countValue();
    if (this.depth === this.listDepth) {
      this.copiedTo = index;
      this.item = { text: '', line: this.lastLine, valuesBefore: this.values };
    } else if (text[index] === '[' && this.startsList(text, index)) {
      this.copyText(text, index + 1);
      this.listDepth = this.depth + 1;
      if (this.outerText.length < MAX_HEAD_LENGTH) this.document.itemKind = LIST_KIND.exec(this.outerText)?.[1] ?? '';
    }
    this.depth += 1;
    if (this.depth > LIMITS.nesting && !this.isEmbedded) this.context.refuse(this.lastLine, `JSON is ${TOO_DEEP}`);
  }

  private startsList(text: string, index: number): boolean {
    if (this.depth !== 1) return this.depth === 0;
    return ENDS_WITH_LIST_KEY.test(text.slice(Math.max(0, index - MAX_LIST_KEY_LENGTH), index));
  }

  /** Returns whether the bracket ends the document. */
  private closeBracket(text: string, index: number): boolean {
    this.depth -= 1;
    if (this.depth + 1 === this.listDepth) {
      this.copiedTo = index;
      this.listDepth = -1;
    } else if (this.item && this.depth === this.listDepth) {
      this.copyText(text, index + 1);
      this.readItem(this.item.text, this.item.line);
      this.values = this.item.valuesBefore;
      this.item = null;
    }
    if (this.depth > 0) return false;
    this.copyText(text, index + 1);
    const value = this.parse(this.outerText, this.firstLine);
    if (value) this.document.end(value, this.firstLine);
    return true;
  }

  private readItem(text: string, line: number): void {
    this.document.readItemText(text, line, () => {
      const item = this.parse(text, line);
      if (item) this.document.readItem(item, line);
    });
  }

  private countValue(): void {
    if (this.depth !== this.listDepth && ++this.values > LIMITS.documentValues)
      this.context.refuse(this.firstLine, `a JSON document has over ${formatNumber(LIMITS.documentValues)} values`);
  }

  private copyText(text: string, end: number): void {
    if (this.item) this.item.text += text.slice(this.copiedTo, end);
    else this.outerText += text.slice(this.copiedTo, end);
    this.copiedTo = end;
    const { length } = this.item?.text ?? this.outerText;
    this.context.checkSize(this.firstLine, 'a JSON document', length, LIMITS.documentBytes);
  }

  private parse(text: string, line: number): unknown {
    try {
      return JSON.parse(text);
    } catch (error) {
      if (!this.isEmbedded)
        this.context.skip(line, `not valid JSON: ${errorMessage(error).replace(QUOTED_SOURCE, '')}`);
      return null;
    }
  }
}

export function openJsonBlock(text: string, context: ReadContext): TextBlock | null {
  const prefix = JSON_PREFIX.exec(text.slice(0, MAX_HEAD_LENGTH));
  return prefix && new JsonBlock(context, prefix[0].length);
}

/** Reads objects in the middle of prose or behind a log prefix, and returns the line without those it understood. */
export function extractEmbeddedJson(text: string, line: number, context: ReadContext): string {
  let unread = '';
  let rest = text;
  for (let start = rest.search(OBJECT_START); start >= 0; start = rest.search(OBJECT_START)) {
    const recordsBefore = context.records;
    const afterObject = new JsonBlock(context, start, true).addLine(rest, line) ?? '';
    unread += rest.slice(0, context.records > recordsBefore ? start : rest.length - afterObject.length);
    rest = afterObject;
  }
  return unread + rest;
}
