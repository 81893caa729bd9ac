import { asArray, asString, type JsonObject } from '../../../shared/lib/json-values';
import type { ReadContext } from '../read-context';

/** An answer may succeed with only a part of its data, as when a store of Thanos is down, and then says so beside it. */
export function reportNotices({ warnings, infos }: JsonObject, line: number, context: ReadContext): void {
  for (const warning of asArray(warnings))
    context.warn(line, `Prometheus warned, so its answer may be incomplete: ${asString(warning)}`);
  for (const info of asArray(infos)) context.warn(line, `Prometheus noted about the query: ${asString(info)}`);
}
