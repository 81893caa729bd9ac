// Finds a YAML document among other text. As with JSON, the items of a list are parsed one by one.
import { YAMLException, load } from 'js-yaml';
import { formatNumber } from '../../../shared/format/values';
import { UserError, errorMessage } from '../../../shared/lib/errors';
import { asArray, asObject } from '../../../shared/lib/json-values';
import { LIMITS, TOO_DEEP } from '../io/read-limits';
import type { ReadContext } from '../read-context';
import { FLATTENED } from './flattened-yaml';
import { ParsedDocument } from './parsed-document';
import { ATTACH_JSON, ELISION, findCommand, findIndent } from './pasted-text';
import { PARSER_OPTIONS, tryParsePrintedYaml } from './printed-yaml';
import type { TextBlock } from './text-block';

/** Matches a line that can begin a document, and captures its indentation and its list dash. */
const FIRST_LINE =
  /^( *)(- )?(?:(?:apiVersion|kind|items|metadata|insertId|protoPayload|auditID|lastTransitionTime):(?: |$)|(?<=- )(?:message|lastUpdateTime|lastHeartbeatTime|lastProbeTime): |type: [A-Z]{5,8} *$|(?:object|spec|status|conditions): *$)/;
const KEY = /^([a-z$@][\w.$@/-]{0,100}):(?: |$)/;
const LIST_KIND = /^kind: (\w{1,80})List/;
const LIST_DASH = /^-(?: |$)/;
/** The first line of a list item whose first key has its value beside it, so that no deeper key can follow. */
const ITEM_WITH_VALUE = /^- \w{1,100}: [\w"']/;
const COMMENT = /^ *#/;
const ANCHOR = /[:-] &[\w-]{1,100}(?: |$)/; // spec: &defaults
const DEPTH_ERROR = /maxDepth|maxTotal/;
/** Matches the part of a parser error that quotes the input, which may hold a secret. */
const QUOTED_SOURCE = / ".*/s;
/** An object has each of these once, and none of them holds a list. */
const OBJECT_KEYS = new Set(['apiVersion', 'kind', 'metadata', 'spec', 'status', 'object']);
/** Against the limit on aliases, a long string counts as one value for every 64 characters. */
const CHARACTERS_PER_VALUE = 64;

const LOST_INDENTATION = `this YAML has lost its indentation, so its structure is unknown. ${ATTACH_JSON}`;

class YamlBlock implements TextBlock {
  private readonly document: ParsedDocument;
  /** The document without the items of its list. */
  private readonly outer = { lines: [] as string[], size: 0, firstLine: 0 };
  private item: typeof this.outer | null = null;
  /** The column of the list's dashes, once its first item has been seen. */
  private dashIndent: number | undefined;
  /** Aliases may reach across items, so from the first anchor on the items are parsed together. */
  private hasAnchor = false;
  /** The last key may hold a list. Otherwise a dash at the margin is a bullet in the prose below the document. */
  private expectsList = false;
  private previousLine = '';
  private readonly topKeys = new Set<string>();

  /** `margin` is the indentation of the whole document. `inList` is true among the items of its list. */
  constructor(
    private readonly context: ReadContext,
    private margin: number,
    private inList: boolean,
  ) {
    this.document = new ParsedDocument(context);
  }

  addLine(fullText: string, line: number): string | null {
    const column = findIndent(fullText);
    if (this.followsUnindentedDash(fullText, column)) this.margin = column - '- '.length;
    const indent = column - this.margin;
    const isElision = ELISION.test(fullText);
    const isComment = indent <= 0 && COMMENT.test(fullText) && findCommand(fullText) === undefined;
    // These stay as empty lines, so that the line numbers in errors are true.
    const isEmpty = column < 0 || isElision || isComment;
    const text = isEmpty ? '' : fullText.slice(this.margin);
    this.outer.firstLine ||= line;
    this.document.incomplete ||= isElision && fullText !== '...';
    const isDash = indent === 0 && LIST_DASH.test(text) && (this.inList || this.expectsList || this.lostIndentation());
    if (!isEmpty && indent <= 0 && !isDash) {
      if (indent < 0 || !this.addTopKey(text)) return fullText;
    } else if (this.inList && indent === (this.dashIndent ?? indent) && text[indent] === '-' && !this.hasAnchor) {
      this.endItem();
      this.dashIndent = indent;
      this.item = { lines: [], size: 0, firstLine: line };
    }
    // Three dots at the margin end a document. If it goes on, they stood for omitted lines.
    this.document.incomplete ||= this.previousLine === '...' && text !== '';
    this.previousLine = fullText;
    this.hasAnchor ||= text.includes('&') && ANCHOR.test(text);
    const part = this.item ?? this.outer;
    part.lines.push(text);
    part.size += text.length + 1;
    this.context.checkSize(this.outer.firstLine, 'a YAML document', part.size, LIMITS.yamlBytes);
    return null;
  }

  end(): void {
    // Keys are printed in alphabetical order, so a whole list has its kind after its items.
    if (this.item && this.topKeys.has('apiVersion') && !this.topKeys.has('kind')) {
      this.document.incomplete = true;
      this.context.warn(this.item.firstLine, 'the list is cut off in or after this item');
    }
    this.endItem();
    const { lines, firstLine } = this.outer;
    const value = this.parse(lines, firstLine);
    if (value === undefined || value === null) return;
    if (this.lostIndentation()) this.context.skip(firstLine, LOST_INDENTATION);
    else this.document.end(value, firstLine);
  }

  /** A selection often begins at the first dash, and so lacks the indentation that the lines below it have. */
  private followsUnindentedDash(text: string, column: number): boolean {
    const { item, outer } = this;
    if (item?.firstLine !== outer.firstLine || item.lines.length > 1) return false;
    return (
      column > this.margin + '- '.length && ITEM_WITH_VALUE.test(item.lines[0] ?? '') && KEY.test(text.slice(column))
    );
  }

  /** Returns false if a line at the margin is no part of this document. */
  private addTopKey(text: string): boolean {
    const key = KEY.exec(text)?.[1];
    // Objects printed back to back have no separator, so a repeated key begins the next one.
    if (!key || (OBJECT_KEYS.has(key) && this.topKeys.has(key) && !this.lostIndentation())) return false;
    this.topKeys.add(key);
    this.expectsList = text.trimEnd() === `${key}:` && !OBJECT_KEYS.has(key);
    this.endItem();
    this.inList = this.expectsList && key === 'items';
    this.dashIndent = undefined;
    this.document.itemKind = LIST_KIND.exec(text)?.[1] ?? this.document.itemKind;
    return true;
  }

  private lostIndentation(): boolean {
    return this.topKeys.has('metadata') && this.topKeys.has('name');
  }

  private endItem(): void {
    if (!this.item) return;
    const { lines, firstLine } = this.item;
    this.document.readItemText(lines.join('\n'), firstLine, () => {
      for (const value of asArray(this.parse(lines, firstLine))) this.document.readItem(value, firstLine);
    });
    this.item = null;
  }

  private parse(lines: string[], firstLine: number, isRetry = false): unknown {
    const printed = tryParsePrintedYaml(lines);
    if (printed !== undefined) return printed;
    const text = lines.join('\n');
    try {
      const value = load(text, PARSER_OPTIONS);
      if (text.includes('&')) checkAliases(value, firstLine, this.context);
      return value;
    } catch (error) {
      if (error instanceof UserError) throw error;
      const { reason = errorMessage(error), mark } = error instanceof YAMLException ? error : {};
      if (DEPTH_ERROR.test(reason)) this.context.refuse(firstLine, `YAML is ${TOO_DEEP}`);
      if (this.lostIndentation()) return {};
      if (isRetry) return undefined;
      const lastIndex = lines.findLastIndex(Boolean);
      const faultIndex = Math.min(mark?.line ?? 0, lastIndex);
      this.context.skip(firstLine + faultIndex, `not valid YAML: ${reason.replace(QUOTED_SOURCE, '')}. ${ATTACH_JSON}`);
      if (faultIndex < lastIndex) return undefined;
      // A fault in the last line means that the text was cut there, so the lines before it are still good.
      this.document.incomplete = true;
      return this.parse(lines.slice(0, lastIndex), firstLine, true);
    }
  }
}

/** Aliases cost nothing to parse, but code that walks the result pays for every copy, and a cycle never ends. */
function checkAliases(root: unknown, line: number, context: ReadContext): void {
  let values = 0;
  const walk = (value: unknown, depth: number): void => {
    values += typeof value === 'string' ? 1 + Math.floor(value.length / CHARACTERS_PER_VALUE) : 1;
    if (values > LIMITS.aliasValues || depth > LIMITS.nesting)
      context.refuse(line, `YAML aliases expand to over ${formatNumber(LIMITS.aliasValues)} values`);
    for (const child of Array.isArray(value) ? value : Object.values(asObject(value))) walk(child, depth + 1);
  };
  walk(root, 0);
}

export function openYamlBlock(text: string, context: ReadContext): TextBlock | null {
  const match = FIRST_LINE.exec(text);
  return match && !FLATTENED.test(text) ? new YamlBlock(context, match[1]?.length ?? 0, Boolean(match[2])) : null;
}
