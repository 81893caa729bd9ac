// Reads the Conditions part of `oc describe` alone, as grep or a selection leaves it. The command says whose they are.
import { parseObjectKey } from '../../../shared/domain/object-keys';
import { PODS, findSubjectKind, listConditionTypes } from '../../../shared/domain/subject-kinds';
import type { JsonObject } from '../../../shared/lib/json-values';
import { LIMITS } from '../io/read-limits';
import { findNewestTime } from '../kube/object-facts';
import { isOperatorOrVersion } from '../kube/resource-names';
import { buildPastedStatus, parseConditions } from '../kube/status-conditions';
import type { ReadContext } from '../read-context';
import { ATTACH_JSON, ELISION, expandTabs, findCommand, findIndent } from '../text/pasted-text';
import type { TextBlock } from '../text/text-block';
import { findDescribedObject, isDescribeCommand } from './describe-command';
import { emitDescribedStatus } from './described-subjects';
import { LINE_OVERHEAD_BYTES, titleToKey } from './oc-describe';
import { parseConditionRow } from './rebuild-described';

const FIRST_LINE = /^\s*(?:Conditions:\s*$|Last Transition Time: +\d)/;
/** What may stand above the conditions in the command's output. */
const HEADING = /^\s*(?:Spec|Status|Conditions):\s*$/;
/** A custom resource's condition has these fields, in this order. A CSV's has a phase in place of a status and a type. */
const FIELD =
  /^\s*(Last (?:Heartbeat|Transition|Update) Time|Message|Observed Generation|Phase|Reason|Status|Type):(?: +|$)/;
/** A built-in kind's conditions are a table, with these two lines above the rows. */
const TABLE_HEADER = /^\s*(?:Type +Status\b|-{4} +-{6})/;
const GREP_SEPARATOR = '--';

const isGap = (text: string): boolean => text.trim() === GREP_SEPARATOR || ELISION.test(text);

class ConditionsBlock implements TextBlock {
  private readonly items: Record<string, string>[] = [];
  private readonly rows: JsonObject[] = [];
  /** The last field that was read, unless lines were left out after it. */
  private last: { key: string; indent: number } | undefined;
  private isTable = false;
  private firstLine = 0;
  private size = 0;

  /** `object` is the key of the object that the command above names. */
  constructor(
    private readonly object: string | null,
    private readonly context: ReadContext,
  ) {}

  addLine(fullText: string, line: number): string | null {
    this.firstLine ||= line;
    this.size += fullText.length + LINE_OVERHEAD_BYTES;
    this.context.checkSize(this.firstLine, 'a description', this.size, LIMITS.yamlBytes);
    const text = expandTabs(fullText).trimEnd();
    if (!text) return null;
    if (isGap(text)) {
      this.last = undefined;
      return null;
    }
    if (HEADING.test(text)) return this.items.length + this.rows.length === 0 ? null : fullText;
    return (this.isTable ? this.addRow(text) : this.addFieldLine(text)) ? null : fullText;
  }

  end(): void {
    const { context, firstLine, object, items, rows } = this;
    if (items.length + rows.length === 0) return context.ignore(firstLine);
    if (!object) {
      const advice = 'Paste them below their command, such as: oc describe co NAME';
      return void context.skip(firstLine, `nothing says whose conditions these are. ${advice}`);
    }
    // Without its time, a status and a type may be lines that grep took from two conditions.
    const status = { conditions: [...items.filter(({ lastTransitionTime }) => lastTransitionTime), ...rows] };
    if (!emitConditions(object, status, firstLine, context))
      return void context.skip(firstLine, `these lines alone do not show the health of ${object}. ${ATTACH_JSON}`);
    const lost = items.length + rows.length - parseConditions(status).length;
    if (lost > 0) context.warn(firstLine, `${object}: ${lost} of its conditions are cut off and were left out`);
  }

  private addRow(text: string): boolean {
    const row = parseConditionRow(text.trim());
    if (row) this.rows.push(row);
    return Boolean(row) || TABLE_HEADER.test(text);
  }

  private addFieldLine(text: string): boolean {
    const { items, last } = this;
    const [prefix = '', title] = FIELD.exec(text) ?? [];
    const indent = findIndent(text);
    // The further lines of a message can look like fields, but are not indented like them.
    if (last?.key === 'message' && (!title || indent !== last.indent)) {
      if (findCommand(text) !== undefined) return false;
      const item = items.at(-1) ?? {};
      item.message += `\n${text.trim()}`;
      return true;
    }
    if (!title) return (this.isTable = items.length === 0 && TABLE_HEADER.test(text));
    const key = titleToKey(title);
    if (!last || key <= last.key) items.push({});
    Object.assign(items.at(-1) ?? {}, { [key]: text.slice(prefix.length) });
    this.last = { key, indent };
    return true;
  }
}

/** Returns whether they say anything of the object's health. A pod that has finished is not Ready, so a pod's do not. */
function emitConditions(object: string, status: JsonObject, line: number, context: ReadContext): boolean {
  const { resource } = parseObjectKey(object);
  const kind = resource === PODS ? undefined : findSubjectKind(resource);
  const subjectTypes = kind ? listConditionTypes(kind) : [];
  const conditions = parseConditions(status).filter(
    ({ type }) => isOperatorOrVersion(resource) || subjectTypes.includes(type),
  );
  if (conditions.length === 0) return false;
  if (kind) emitDescribedStatus(object, { conditions }, findNewestTime({ status }), line, context);
  else context.emit(line, { ...buildPastedStatus(object, conditions, line, context), conditions });
  return context.acceptRecords('conditions');
}

export function openDescribedConditions(text: string, context: ReadContext): TextBlock | null {
  const isOutput = context.inCommandOutput && isDescribeCommand(context.command);
  const opens = FIRST_LINE.test(text) || (isOutput && (HEADING.test(text) || FIELD.test(text) || ELISION.test(text)));
  return opens ? new ConditionsBlock(isOutput ? findDescribedObject(context.command) : null, context) : null;
}
