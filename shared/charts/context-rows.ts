// Lays out the chart of what else was happening, which has a lane for each rebooted node, alert, backend and test.
import { sortBy } from 'es-toolkit';
import type { Overview } from '../api/overview-responses';
import { CONTEXT_TOPICS, type ContextEvent } from '../domain/context-events';
import { groupBy } from '../lib/lists';

const ALERT_SEVERITIES = ['critical', 'warning'];

export interface ContextRow extends Pick<ContextEvent, 'topic' | 'name' | 'severity'> {
  /** Oldest first. */
  events: Overview['context'];
}

/** Other severities, such as `info` and `none`, come last. */
const rankSeverity = ({ severity = '' }: Pick<ContextEvent, 'severity'>): number =>
  [...ALERT_SEVERITIES, severity].indexOf(severity);

/** Within a topic, the worst alerts come first, then what is about a member of an incident, and then the earliest. */
export function buildContextRows({ context, report }: Overview): ContextRow[] {
  const members = new Set(report.incidents.flatMap((incident) => incident.members.map(({ object }) => object)));
  const rows = [...groupBy(context, ({ topic, name }) => `${topic} ${name}`).values()].flatMap((events) => {
    const [worst] = sortBy(events, [rankSeverity]);
    return worst ? [{ topic: worst.topic, name: worst.name, severity: worst.severity, events }] : [];
  });
  return sortBy(rows, [
    ({ topic }) => CONTEXT_TOPICS.indexOf(topic),
    rankSeverity,
    ({ events }) => Number(!events.some(({ object }) => object && members.has(object))),
  ]);
}
