// Finds a YAML document among other text. As with JSON, the items of a list are parsed one by one.
import { CORE_SCHEMA, YAMLException, load } from 'js-yaml';
import { formatNumber } from '../../shared/format/words';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { asArray, asObject } from '../../shared/lib/json-values';
import { Document } from './documents';
import { LIMITS, mebibytes } from './limits';
import type { Block, LineReader, Opener, ReadContext } from './read-context';
import { commandIn } from './terminal';

const FIRST_KEY =
  /^( *)(- )?(?:(?:apiVersion|kind|items|metadata|insertId|protoPayload|auditID|lastTransitionTime):(?: |$)|type: [A-Z]{5,8} *$|(?:object|spec|status|conditions): *$)/;
const KEY = /^[a-z$@][\w.$@/-]{0,100}:(?: |$)/;
const OBJECT_KEY = /^(?:apiVersion|kind|metadata|spec|status|object):$/;
const ANCHOR = /[:-] &[\w-]{1,100}(?: |$)/;
/** What people write where they left something out. */
const ELISION = /^\s*[[(<]?(?:\.{3,9}|…|snip)[\])>]?\s*$/;
/** Several keys on one line: the line breaks, and with them the structure, were lost. */
const FLATTENED = /\bapiVersion: \S{1,100} (?:kind|items|fieldsType): |- lastTransitionTime: \S{1,40} [a-z]\w{1,30}: /;

const OPTIONS = { schema: CORE_SCHEMA, json: true, maxDepth: LIMITS.nesting };

class YamlBlock implements Block {
  private readonly document: Document;
  private outer: string[] = [];
  private item: string[] | null = null;
  private readonly sizes = { outer: 0, item: 0 };
  private firstLine = 0;
  private itemLine = 0;
  /** Where the dashes of the list stand: undefined outside it, null before its first item. */
  private dash: number | null | undefined;
  /** Aliases may reach across items, so from the first anchor on the items are parsed together. */
  private anchored = false;
  /** The last key may hold a list. Otherwise a dash at the margin is a bullet in the prose below. */
  private expectsList = false;
  private lastText = '';
  private readonly keys = new Set<string>();

  constructor(
    private readonly reading: ReadContext,
    private readonly margin: number,
    bareList: boolean,
  ) {
    this.document = new Document(reading);
    this.dash = bareList ? null : undefined;
  }

  take(whole: string, line: number): string | null {
    const indent = whole.search(/\S/) - this.margin;
    const elided = ELISION.test(whole);
    const blank = elided || indent + this.margin < 0;
    // A comment keeps its line, so that the line numbers in errors stay true.
    const comment = indent <= 0 && /^ *#/.test(whole) && commandIn(whole) === undefined;
    const text = blank || comment ? '' : whole.slice(this.margin);
    this.firstLine ||= line;
    this.document.incomplete ||= elided && whole !== '...';
    const dashed =
      indent === 0 && /^-(?: |$)/.test(text) && (this.dash !== undefined || this.expectsList || this.lostIndentation());
    if (!blank && !comment && indent <= 0 && !dashed) {
      const key = KEY.exec(text)?.[0].trim();
      // Objects printed back to back have no separator.
      if (indent < 0 || !key || (OBJECT_KEY.test(key) && this.keys.has(key) && !this.lostIndentation())) return whole;
      this.keys.add(key);
      this.expectsList = text.trimEnd() === key && !OBJECT_KEY.test(key);
      this.endItem();
      this.dash = text.trimEnd() === 'items:' ? null : undefined;
      this.document.listKind = /^kind: (\w{1,80})List/.exec(text)?.[1] ?? this.document.listKind;
    } else if (this.dash !== undefined && indent === (this.dash ?? indent) && text[indent] === '-' && !this.anchored) {
      this.endItem();
      [this.dash, this.item, this.itemLine] = [indent, [], line];
    }
    // Three dots at the margin end a document, unless it goes on.
    this.document.incomplete ||= this.lastText === '...' && text !== '';
    this.lastText = whole;
    this.anchored ||= ANCHOR.test(text);
    (this.item ?? this.outer).push(text);
    if ((this.sizes[this.item ? 'item' : 'outer'] += text.length + 1) > LIMITS.yamlSize)
      this.reading.refuse(this.firstLine, `a YAML document is larger than ${mebibytes(LIMITS.yamlSize)}`);
    return null;
  }

  end(): void {
    // A list names its kind after its items.
    if (this.item && this.keys.has('apiVersion:') && !this.keys.has('kind:')) {
      this.document.incomplete = true;
      this.reading.warn(this.itemLine, 'the list is cut off in or after this item');
    }
    this.endItem();
    const value = this.parse(this.outer, this.firstLine);
    if (value === undefined || value === null) return;
    if (this.lostIndentation()) this.reading.skip(this.firstLine, LOST_STRUCTURE.replace('line breaks', 'indentation'));
    else this.document.end(value, this.firstLine);
  }

  private lostIndentation(): boolean {
    return this.keys.has('metadata:') && this.keys.has('name:');
  }

  private endItem(): void {
    if (!this.item) return;
    for (const value of asArray(this.parse(this.item, this.itemLine))) this.document.item(value, this.itemLine);
    [this.item, this.sizes.item] = [null, 0];
  }

  private parse(lines: string[], line: number, retry = true): unknown {
    const text = lines.join('\n');
    try {
      const value = load(text, OPTIONS);
      if (text.includes('&')) this.checkAliases(value, line);
      return value;
    } catch (error) {
      if (error instanceof UserError) throw error;
      const { reason = errorMessage(error), mark } = error instanceof YAMLException ? error : {};
      if (/maxDepth|maxTotal/.test(reason)) this.reading.refuse(line, `YAML is nested over ${LIMITS.nesting} deep`);
      if (this.lostIndentation()) return {};
      if (!retry) return undefined;
      const last = lines.findLastIndex(Boolean);
      const at = Math.min(mark?.line ?? 0, last);
      this.reading.skip(line + at, `not valid YAML: ${reason.replace(/ ".*/s, '')}. ${USE_JSON}`);
      if (at < last) return undefined;
      // A fault in the last line is where the text was cut.
      this.document.incomplete = true;
      return this.parse(lines.slice(0, last), line, false);
    }
  }

  /** Aliases cost nothing to parse, but whoever walks the result pays for every copy, and a cycle never ends. */
  private checkAliases(root: unknown, line: number): void {
    let budget = LIMITS.aliasValues;
    const walk = (value: unknown, depth: number): void => {
      budget -= typeof value === 'string' ? 1 + (value.length >> 6) : 1;
      if (budget < 0 || depth > LIMITS.nesting) {
        this.reading.refuse(line, `YAML aliases expand to over ${formatNumber(LIMITS.aliasValues)} values`);
      }
      for (const child of Array.isArray(value) ? value : Object.values(asObject(value))) walk(child, depth + 1);
    };
    walk(root, 0);
  }
}

const USE_JSON = 'Attach the output of: oc get … -o json';
const LOST_STRUCTURE = `this YAML has lost its line breaks, so its structure is unknown. ${USE_JSON}`;

export const openYaml: Opener = (text, reading) => {
  const start = FIRST_KEY.exec(text);
  return start && !FLATTENED.test(text) ? new YamlBlock(reading, start[1]?.length ?? 0, Boolean(start[2])) : null;
};

export const refuseFlattenedYaml: LineReader = (text, line, reading) =>
  FLATTENED.test(text) && reading.skip(line, LOST_STRUCTURE);
