// Finds a YAML document among other text. As with JSON, the items of a list are parsed one by one.
import { CORE_SCHEMA, YAMLException, load } from 'js-yaml';
import { Document } from './documents';
import { LIMITS, mebibytes } from './limits';
import type { Block, LineReader, Opener, Reading } from './reading';
import { list, obj } from './values';

const FIRST_KEY =
  /^( *)(- )?(?:apiVersion|kind|items|metadata|insertId|protoPayload|auditID|(?:type(?=: [A-Z]{5,8}$)|object(?=:$))):(?: |$)/;
const KEY = /^[a-z$@][\w.$@/-]{0,100}:(?: |$)/;
const ANCHOR = /[:-] &[\w-]/;
/** Several keys on one line: the line breaks, and with them the structure, were lost. */
const FLATTENED = /\bapiVersion: \S{1,100} (?:kind|items|fieldsType): |- lastTransitionTime: \S{1,40} [a-z]\w{1,30}: /;

const OPTIONS = { schema: CORE_SCHEMA, json: true, maxDepth: LIMITS.nesting };

class YamlBlock implements Block {
  private readonly document: Document;
  private outer: string[] = [];
  private item: string[] | null = null;
  private size = 0;
  private firstLine = 0;
  private itemLine = 0;
  /** Where the dashes of the list stand: undefined outside it, null before its first item. */
  private dash: number | null | undefined;
  /** Aliases may reach across items, so from the first anchor on the items are parsed together. */
  private anchored = false;
  private readonly keys = new Set<string>();

  constructor(
    private readonly reading: Reading,
    private readonly margin: number,
    bareList: boolean,
  ) {
    this.document = new Document(reading);
    this.dash = bareList ? null : undefined;
  }

  take(whole: string, line: number): string | null {
    const indent = whole.search(/\S/) - this.margin;
    const text = whole.slice(this.margin);
    const blank = indent + this.margin < 0;
    this.firstLine ||= line;
    if (!blank && indent <= 0 && !/^- |^-$/.test(text)) {
      if (text.startsWith('#') && !/^# (?:oc|kubectl) /.test(text)) return null;
      const key = KEY.exec(text)?.[0].trim();
      // Objects printed back to back have no separator.
      if (indent < 0 || !key || (key === 'apiVersion:' && this.keys.has(key) && !this.lostIndentation()))
        return /^(?:---|\.{3})\s*$/.test(text) ? '' : whole;
      this.keys.add(key);
      this.endItem();
      this.dash = text.trimEnd() === 'items:' ? null : undefined;
      this.document.listKind = /^kind: (\w{1,80})List/.exec(text)?.[1] ?? this.document.listKind;
    } else if (this.dash !== undefined && indent === (this.dash ?? indent) && text[indent] === '-' && !this.anchored) {
      this.endItem();
      [this.dash, this.item, this.itemLine] = [indent, [], line];
    }
    this.anchored ||= ANCHOR.test(text);
    (this.item ?? this.outer).push(text);
    this.size += text.length + 32;
    if (this.size > LIMITS.documentSize)
      this.reading.refuse(this.firstLine, `a YAML document is larger than ${mebibytes(LIMITS.documentSize)}`);
    return null;
  }

  end(): void {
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
    for (const value of list(this.parse(this.item, this.itemLine))) this.document.item(value, this.itemLine);
    [this.item, this.size] = [null, this.outer.length * 32];
  }

  private parse(lines: string[], line: number): unknown {
    try {
      const text = lines.join('\n');
      const value = load(text, OPTIONS);
      if (ANCHOR.test(text)) this.checkAliases(value, line);
      return value;
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      if (/maxDepth|maxTotal/.test(error.reason))
        this.reading.refuse(line, `YAML is nested over ${LIMITS.nesting} deep`);
      if (this.lostIndentation()) return {};
      const cause = error.reason.replace(/ ".*/s, '');
      this.reading.skip(line + Math.min(error.mark?.line ?? 0, lines.length - 1), `not valid YAML: ${cause}`);
      return undefined;
    }
  }

  /** Aliases cost nothing to parse, but whoever walks the result pays for every copy, and a cycle never ends. */
  private checkAliases(root: unknown, line: number): void {
    let budget = LIMITS.aliasValues;
    const walk = (value: unknown, depth: number): void => {
      budget -= typeof value === 'string' ? 1 + (value.length >> 6) : 1;
      if (budget < 0 || depth > LIMITS.nesting) {
        this.reading.refuse(line, `YAML aliases expand to over ${LIMITS.aliasValues.toLocaleString('en-US')} values`);
      }
      for (const child of Array.isArray(value) ? value : Object.values(obj(value))) walk(child, depth + 1);
    };
    walk(root, 0);
  }
}

const LOST_STRUCTURE =
  'this YAML has lost its line breaks, so its structure is unknown. Attach the output of: oc get … -o json';

export const openYaml: Opener = (text, reading) => {
  const start = FIRST_KEY.exec(text);
  return start && !FLATTENED.test(text) ? new YamlBlock(reading, start[1]?.length ?? 0, Boolean(start[2])) : null;
};

export const refuseFlattenedYaml: LineReader = (text, line, reading) =>
  FLATTENED.test(text) && reading.skip(line, LOST_STRUCTURE);
