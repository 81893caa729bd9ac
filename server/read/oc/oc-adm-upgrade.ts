// Reads what `oc adm upgrade` prints about the ClusterVersion.
import type { Condition } from '../../../shared/domain/facts';
import { CLUSTER_VERSION_KEY } from '../../../shared/domain/object-keys';
import { asConditionStatus, asString } from '../../../shared/lib/json-values';
import { LIMITS } from '../io/read-limits';
import { buildPastedStatus, type StatusContent } from '../kube/status-conditions';
import type { ReadContext, Recognized } from '../read-context';
import { findIndent } from '../text/pasted-text';
import type { TextBlock } from '../text/text-block';

const CONDITION_HEADING = /^\s*(Failing|Upgradeable|ReleaseAccepted|RetrievedUpdates)=(True|False|Unknown):?\s*$/;
const REASON_OR_MESSAGE = /^\s*(Reason|Message): (.*)/;
const CURRENT_VERSION = /^\s*Cluster version is (\d\S{0,100})\s*$/;
const IN_PROGRESS = /^\s*info: An upgrade is in progress\. ((?:Working towards|Unable to apply) (\d[^\s:]{0,100}).*)/;

function emitStatus(status: StatusContent, line: number, context: ReadContext): true {
  context.emit(line, { ...buildPastedStatus(CLUSTER_VERSION_KEY, status, line, context), ...status });
  return context.acceptRecords('upgrade');
}

/** Opens a block for a heading such as `Failing=True:` and the reason and message that are indented below it. */
export function openUpgradeCondition(heading: string, context: ReadContext): TextBlock | null {
  const [, type, statusText] = CONDITION_HEADING.exec(heading) ?? [];
  const status = asConditionStatus(statusText);
  if (!type || !status) return null;
  const condition: Condition = { type, status, reason: '', message: '' };
  const margin = findIndent(heading);
  let firstLine = 0;
  return {
    addLine(text, line) {
      firstLine ||= line;
      const indent = findIndent(text);
      if (line > firstLine && indent >= 0 && indent <= margin) return text;
      // The bullets that do not fit in the message are left to the reader of single sentences.
      if (condition.message.length >= LIMITS.conditionMessageLength) return text;
      const [, key, value = text.trim()] = REASON_OR_MESSAGE.exec(text.trimEnd()) ?? [];
      if (key === 'Reason') condition.reason = asString(value);
      else if (key || condition.message) condition.message = asString(`${condition.message}\n${value}`.trim());
      return null;
    },
    end: () => emitStatus({ conditions: [condition] }, firstLine, context),
  };
}

export function readUpgradeLine(text: string, line: number, context: ReadContext): Recognized {
  const currentVersion = CURRENT_VERSION.exec(text)?.[1];
  const [, message, targetVersion] = IN_PROGRESS.exec(text) ?? [];
  const version = currentVersion ?? targetVersion;
  if (!version) return false;
  const history = [{ version, completed: Boolean(currentVersion), from: null, to: null }];
  // An update, unlike an install, follows an earlier version, though the text does not name it.
  if (!currentVersion) history.push({ version: '', completed: true, from: null, to: null });
  const status = currentVersion ? 'False' : 'True';
  const conditions: Condition[] = [{ type: 'Progressing', status, reason: '', message: asString(message) }];
  return emitStatus({ conditions, versions: [{ name: 'operator', version }], history }, line, context);
}
