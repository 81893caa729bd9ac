// Recognises the records of auditd and OVN, which OpenShift Logging's `audit` input mixes with the API servers' events.
// They tell of a node's processes and packets, so they are only counted.
import { asString, type JsonObject } from '../../../shared/lib/json-values';
import type { ReadContext, Recognized } from '../read-context';

const NODE_LOG_SOURCES = new Set(['auditd', 'ovn']);
const AUDITD_LINE = /^(?:node=\S{1,253} )?type=\S{1,60} msg=audit\(/;
/** OVN starts a line with a time, a sequence number and a module. */
const OVN_LINE = /^\d{4}-[\d:.TZ-]{15,30}\|\d{1,20}\|[^|]{1,80}\|/;

export function readNodeAuditRecord(record: JsonObject, _line: number, context: ReadContext): Recognized {
  if (record.log_type !== 'audit') return false;
  const message = asString(record.message);
  // OpenShift Logging 5 names no source.
  const isFromNode = record.log_source
    ? NODE_LOG_SOURCES.has(asString(record.log_source))
    : AUDITD_LINE.test(message) || OVN_LINE.test(message);
  if (!isFromNode) return false;
  context.nodeAuditRecords += 1;
  return context.acceptRecords('audit', 0);
}
