// Reads a ClusterOperator whose JSON is cut off, as it often is in a bug report. Its conditions come before the bulk.
import { CLUSTER_OPERATORS } from '../../../shared/domain/object-keys';
import { asObject, tryParseJson } from '../../../shared/lib/json-values';
import { readObject } from '../kube/kube-object';
import { identifyResource } from '../kube/resource-names';
import { parseConditions } from '../kube/status-conditions';
import type { ReadContext } from '../read-context';

/** No operator's JSON comes near this length. */
const MAX_OPERATOR_LENGTH = 1_000_000;
const STRING_OR_BRACKET = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]/g;
const CLOSING_BRACKETS: Record<string, string> = { '{': '}', '[': ']' };

/** Drops all that follows the last whole object or array, so that no half of a condition is left. */
function closeBrackets(text: string): string {
  const missing: string[] = [];
  let whole = { end: 0, missing: '' };
  for (const { 0: token, index } of text.matchAll(STRING_OR_BRACKET)) {
    if (token.startsWith('"')) continue;
    const closingBracket = CLOSING_BRACKETS[token];
    if (closingBracket) missing.unshift(closingBracket);
    else {
      missing.shift();
      whole = { end: index + 1, missing: missing.join('') };
    }
  }
  return text.slice(0, whole.end) + whole.missing;
}

/** Other kinds are left alone, since what they lack would count: a replica count of 0, or a removed field. */
export function readCutOperator(text: string, itemKind: string, line: number, context: ReadContext): void {
  if (text.length > MAX_OPERATOR_LENGTH) return;
  const value = asObject(tryParseJson(closeBrackets(text)));
  const hasConditions = parseConditions(asObject(value.status)).length > 0;
  if (hasConditions && identifyResource(value, itemKind) === CLUSTER_OPERATORS)
    readObject(value, line, context, { itemKind, incomplete: true });
}
