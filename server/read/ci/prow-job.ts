import { asObject, asString, type JsonObject } from '../../../shared/lib/json-values';
import type { ReadContext, Recognized } from '../read-context';

/** Takes a CI run's result from Prow's `finished.json`, and its job and build from `prowjob.json` as labels. */
export function readProwJob(value: JsonObject, _line: number, context: ReadContext): Recognized {
  const hasResult = typeof value.passed === 'boolean' || typeof value.result === 'string';
  const isFinishedJson = hasResult && value.timestamp !== undefined;
  if (!isFinishedJson && value.kind !== 'ProwJob') return false;
  const labels = isFinishedJson
    ? { result: asString(value.result).toLowerCase() || (value.passed ? 'success' : 'failure') }
    : { job: asString(asObject(value.spec).job), build: asString(asObject(value.status).build_id) };
  for (const [key, label] of Object.entries(labels)) if (label) context.labels[key] = label;
  return context.acceptRecords('prow');
}
