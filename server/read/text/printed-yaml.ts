// A fast path for YAML as `oc` prints it: block mappings and lists, with one entry on each line. It gives the same
// value as the general parser, or declines. It never reports an error, which is left to that parser.
import { CORE_SCHEMA, load } from 'js-yaml';
import { asObject, type JsonObject } from '../../../shared/lib/json-values';
import { LIMITS } from '../io/read-limits';

export const PARSER_OPTIONS = { schema: CORE_SCHEMA, json: true, maxDepth: LIMITS.nesting };

/** Deeper values are declined, so that only the general parser decides what is nested too deep. */
const MAX_DEPTH = LIMITS.nesting / 2;
const SPACE = 32;
const DASH = '- ';
/** Matches a key and its colon, unless the key needs quotes or could be anything but an ordinary string. */
const KEY = /(?!(?:true|false|null):)(?:[a-z][!-~]*|\.):(?= |$)/iy;
/** The patterns below match only printable ASCII without escapes. */
const DOUBLE_QUOTED = /^"[ !#-[\]-~]*"$/;
const SINGLE_QUOTED = /^'[ -&(-~]*'$/;
const UNQUOTED = /^(?:[a-z\d/$]|-[a-z-])[ -~]*$/i;
/** In an unquoted value these begin a comment, end a key, or are no part of the value. */
const NOT_ONLY_TEXT = / #|: |[: ]$/;
const MAY_BE_NO_STRING = /^(?:true|false|null|0[box][\da-f_]*|\d[\d_]*(?:\.[\d_]*)?(?:e[+-]?\d+)?)$/i;
const SMALL_INTEGER = /^(?:0|[1-9]\d{0,14})$/;

class Declined extends Error {}

/** Returns undefined for all that is rare, such as escapes, fractions and literal blocks. */
function parseCommonValue(text: string): unknown {
  if (text[0] === '"') return DOUBLE_QUOTED.test(text) ? text.slice(1, -1) : undefined;
  if (text[0] === "'") return SINGLE_QUOTED.test(text) ? text.slice(1, -1) : undefined;
  if (text === '{}') return {};
  if (text === '[]') return [];
  if (text === 'null') return null;
  if (text === 'true' || text === 'false') return text === 'true';
  if (MAY_BE_NO_STRING.test(text)) return SMALL_INTEGER.test(text) ? Number(text) : undefined;
  return UNQUOTED.test(text) && !NOT_ONLY_TEXT.test(text) ? text : undefined;
}

/** Returns the index after the colon of the key that begins at the column, or 0 if none does. */
function findKeyEnd(line: string, column: number): number {
  KEY.lastIndex = column;
  return KEY.test(line) ? KEY.lastIndex : 0;
}

class PrintedYamlParser {
  private index = -1;
  private line = '';
  /** The number of spaces with which the current line begins, or -1 after the last line. */
  private indent = 0;

  constructor(private readonly lines: readonly string[]) {}

  parseDocument(): unknown {
    this.advance();
    const value = this.parseBlock(0);
    if (this.indent >= 0) throw new Declined();
    return value;
  }

  private advance(): void {
    this.index += 1;
    const hasEnded = this.index >= this.lines.length;
    const line = hasEnded ? '' : (this.lines[this.index] ?? '');
    let indent = 0;
    while (indent < line.length && line.charCodeAt(indent) === SPACE) indent += 1;
    this.line = line;
    this.indent = hasEnded ? -1 : indent;
  }

  private isAtItem(column: number): boolean {
    return this.indent === column && this.line.startsWith(DASH, column);
  }

  private parseBlock(depth: number): unknown {
    if (depth > MAX_DEPTH || this.indent < 0) throw new Declined();
    return this.isAtItem(this.indent) ? this.parseList(this.indent, depth) : this.parseMapping(this.indent, depth);
  }

  private parseList(column: number, depth: number): unknown[] {
    const items: unknown[] = [];
    const start = column + DASH.length;
    while (this.isAtItem(column))
      items.push(findKeyEnd(this.line, start) ? this.parseMapping(start, depth + 1) : this.parseValue(column, start));
    return items;
  }

  private parseMapping(column: number, depth: number): JsonObject {
    const mapping: JsonObject = {};
    do {
      const { line } = this;
      const keyEnd = findKeyEnd(line, column);
      if (!keyEnd) throw new Declined();
      const value = keyEnd < line.length ? this.parseValue(column, keyEnd + 1) : this.parseBelowKey(column, depth);
      mapping[line.slice(column, keyEnd - 1)] = value;
    } while (this.indent === column);
    return mapping;
  }

  /** A list may have its dashes in the column of its key. */
  private parseBelowKey(column: number, depth: number): unknown {
    this.advance();
    return this.indent > column || this.isAtItem(column) ? this.parseBlock(depth + 1) : null;
  }

  /** The key or dash is at `column`. Its value begins at `start`, and goes on in the lines that are indented further. */
  private parseValue(column: number, start: number): unknown {
    const firstIndex = this.index;
    let text = this.line.slice(start);
    // A long value is wrapped at single spaces. Blank lines and other spaces have rules of their own.
    let isOnlyWrapped = true;
    for (this.advance(); this.indent > column || (this.indent === 0 && this.line === ''); this.advance()) {
      isOnlyWrapped &&= this.indent < this.line.length && !this.lines[this.index - 1]?.endsWith(' ');
      text += ` ${this.line.slice(this.indent)}`;
    }
    const value = isOnlyWrapped ? parseCommonValue(text) : undefined;
    return value === undefined ? this.parseRareValue(column, firstIndex) : value;
  }

  /** Gives the general parser only the one entry, which lies between `firstIndex` and the current line. */
  private parseRareValue(column: number, firstIndex: number): unknown {
    const lines = this.lines.slice(firstIndex, this.index);
    const entry = ' '.repeat(column) + lines.join('\n').slice(column) + (this.indent < 0 ? '' : '\n');
    const parsed = load(entry, PARSER_OPTIONS);
    const [value, ...others] = Array.isArray(parsed) ? (parsed as unknown[]) : Object.values(asObject(parsed));
    // An empty value may be followed by a list, and a collection may be nested too deep in its place.
    if (others.length > 0 || value === '' || (typeof value !== 'string' && typeof value !== 'number'))
      throw new Declined();
    return value;
  }
}

/** Returns undefined if the lines need the general parser. */
export function tryParsePrintedYaml(lines: readonly string[]): unknown {
  try {
    return new PrintedYamlParser(lines).parseDocument();
  } catch {
    return undefined;
  }
}
