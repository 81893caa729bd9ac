// Turns the output of `oc describe` for a custom resource back into the object, and hands on a built-in kind's.
import { capitalize } from 'es-toolkit';
import { asObject, asString, type JsonObject } from '../../../shared/lib/json-values';
import { LIMITS, TOO_DEEP } from '../io/read-limits';
import { readObject } from '../kube/kube-object';
import type { ReadContext } from '../read-context';
import { expandTabs, findCommand, findIndent } from '../text/pasted-text';
import type { TextBlock } from '../text/text-block';
import { BUILT_IN_FIELD, openBuiltInDescription } from './describe-built-in';
import { CUT_OFF_DESCRIPTION, DAMAGED_DESCRIPTION } from './describe-sections';

const FIRST_LINE = /^\s*Name:\s+\S+\s*$/;
const FIELD_START = /^( *)([A-Za-z][\w ./:-]{0,100}?):(?: +|$)/; // Last Transition Time:
const TOP_LEVEL_FIELD = /^(?:Name|Namespace|Labels|Annotations|API Version|Kind|Metadata|Spec|Status|Events):/;
const NAME_KEYS = new Set(['name', 'namespace']);
const LIST_KEYS = new Set([
  'requirementStatus',
  'conditions',
  'ownerReferences',
  'relatedObjects',
  'versions',
  'history',
  'managedFields',
]);
const MULTI_LINE_KEYS = new Set(['message', 'description', 'labels']);
const INDENT_STEP = 2;
/** The memory that a parsed line takes beside its text. */
export const LINE_OVERHEAD_BYTES = 16;

/** `items` are the lines below it that are no fields, as in a list of strings. */
type Field = { key: string; value: string; indent: number; children: Field[]; items: string[] };

/** Turns `Last Transition Time` back into `lastTransitionTime`. Keys inside managedFields are printed as they are. */
export function titleToKey(title: string): string {
  if (title.startsWith('f:')) return title;
  const [firstWord = '', ...otherWords] = title.split(' ');
  return (firstWord === 'fieldsV1' ? firstWord : firstWord.toLowerCase()) + otherWords.join('');
}

const toObject = (fields: Field[]) => Object.fromEntries(fields.map((field) => [field.key, toValue(field)]));

function toValue({ key, value, children }: Field): unknown {
  if (children.length === 0) return value === '<none>' || value === '<nil>' ? null : value.trimEnd();
  if (key === 'nodeSelector') return { ...toObject(children), matchExpressions: toExpressions(children) };
  return LIST_KEYS.has(key) ? splitItems(children).map(toObject) : toObject(children);
}

function toExpressions(selector: Field[]): JsonObject[] | undefined {
  const terms = selector.find(({ key }) => key === 'matchExpressions')?.children;
  return terms && splitItems(terms).map((term) => ({ ...toObject(term), values: term.flatMap(({ items }) => items) }));
}

/** List items have no separator, but their keys are sorted: a new item begins where the order starts again. */
function splitItems(children: Field[]): Field[][] {
  const keys = children.map((child) => child.key.toLowerCase());
  const starts = [...keys.keys()].filter((index) => index === 0 || (keys[index] ?? '') <= (keys[index - 1] ?? ''));
  return starts.map((start, index) => children.slice(start, starts[index + 1]));
}

export function openDescribeBlock(firstText: string, context: ReadContext): TextBlock | null {
  if (!FIRST_LINE.test(firstText)) return null;
  const margin = findIndent(expandTabs(firstText));
  const root: Field = { key: '', value: '', indent: -1, children: [], items: [] };
  const openFields = [root];
  let firstLine = 0;
  let size = 0;
  let builtIn: TextBlock | undefined;

  function addLine(fullText: string, line: number): string | null {
    firstLine ||= line;
    size += fullText.length + LINE_OVERHEAD_BYTES;
    context.checkSize(firstLine, 'a description', size, LIMITS.yamlBytes);
    const expanded = expandTabs(fullText).trimEnd();
    if (!expanded) return null;
    const text = expanded.slice(Math.min(margin, findIndent(expanded)));
    if (BUILT_IN_FIELD.test(text) && root.children.every(({ key }) => NAME_KEYS.has(key))) {
      const names = root.children.map(({ key, value }): [string, string[]] => [capitalize(key), [value]]);
      builtIn ??= openBuiltInDescription(new Map(names), firstLine, context);
    }
    if (builtIn) return builtIn.addLine(text, line) === null ? null : fullText;
    const last = openFields.at(-1) ?? root;
    const isTopLevel = TOP_LEVEL_FIELD.test(text);
    const isOtherTextAtMargin = !text.startsWith(' ') && !isTopLevel;
    const inFreeText = (last.key === 'message' || last.key === 'description') && findCommand(text) === undefined;
    if ((text.startsWith('Name:') && line > firstLine) || (isOtherTextAtMargin && !inFreeText)) return fullText;
    const [prefix, { length: indent } = '', title] = FIELD_START.exec(text) ?? [];
    // The further lines of a message can look like fields, but are not indented like the field that would follow it.
    const fitsNextField = isTopLevel || indent === last.indent || indent === last.indent - INDENT_STEP;
    const continuesValue = (last.key === 'message' && !fitsNextField) || (last.value && indent > last.indent);
    if (!prefix || !title || isOtherTextAtMargin || continuesValue) {
      if (MULTI_LINE_KEYS.has(last.key)) last.value += `\n${text.trim()}`;
      else last.items.push(text.trim());
      return null;
    }
    while ((openFields.at(-1) ?? root).indent >= indent) openFields.pop();
    const field: Field = { key: titleToKey(title), value: text.slice(prefix.length), indent, children: [], items: [] };
    openFields.at(-1)?.children.push(field);
    openFields.push(field);
    if (openFields.length > LIMITS.nesting) context.refuse(line, `the description is ${TOO_DEEP}`);
    return null;
  }

  return {
    addLine,
    end: () => (builtIn ? builtIn.end() : readDescription(toObject(root.children), firstLine, context)),
  };
}

function readDescription(description: JsonObject, line: number, context: ReadContext): void {
  const { name, namespace, labels: labelText, metadata, ...rest } = description;
  if (!rest.kind) return context.ignore(line);
  const labelLines = asString(labelText).split('\n');
  const labels = Object.fromEntries(labelLines.map((label) => label.split('=', 2))) as JsonObject;
  const object = { ...rest, metadata: { ...asObject(metadata), name, namespace, labels } };
  const incomplete = !('events' in rest);
  if (!metadata || !readObject(object, line, context, { incomplete }))
    return void context.skip(line, DAMAGED_DESCRIPTION);
  context.acceptRecords('describe', 0);
  if (incomplete) context.warn(line, CUT_OFF_DESCRIPTION);
}
