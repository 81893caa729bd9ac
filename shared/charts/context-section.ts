// Makes the rows of what else was happening: one for each rebooted node, alert, disrupted backend and failed test.
import { compact, partition, sortBy, upperFirst } from 'es-toolkit';
import type { BriefOverview } from '../api/overview-responses';
import { CONTEXT_TOPICS, type ContextEvent } from '../domain/context-events';
import { subjectName } from '../domain/object-keys';
import { formatCount } from '../format/values';
import { groupBy } from '../lib/lists';
import { spansOverlap, type Span } from '../lib/time';
import { foldRows, type Bar, type ChartRow } from './chart-rows';
import type { Tone } from './palette';

const MAX_UNFOLDED_PER_TOPIC = 5;
/** What a row of each topic is counted as, and what its object is called while an event lasts. */
const TOPICS: Record<ContextEvent['topic'], { noun: string; state: string; tone: Tone }> = {
  reboot: { noun: 'rebooted node', state: 'Rebooting', tone: 'progressing' },
  alert: { noun: 'alert', state: 'Firing', tone: 'neutral' },
  disruption: { noun: 'disrupted backend', state: 'Disrupted', tone: 'degraded' },
  test: { noun: 'failed test', state: 'Failing', tone: 'neutral' },
};
/** Other severities, such as `info` and `none`, come after these. */
const ALERT_TONES = new Map<string | undefined, Tone>([
  ['critical', 'unavailable'],
  ['warning', 'degraded'],
]);

type Events = BriefOverview['context'];

const rankSeverity = ({ severity }: Events[number]): number => [...ALERT_TONES.keys(), severity].indexOf(severity);

function toBar(event: Events[number], dataEnd: number): Bar {
  const { topic, from, to, severity, object, detail } = event;
  const { state, tone } = TOPICS[topic];
  const label = compact([state, severity]).join(' · ');
  const heading = compact([label, object && subjectName(object)]).join(' · ');
  const replacedAt = to < dataEnd ? to : undefined;
  return {
    from,
    to,
    replacedAt,
    state,
    label,
    heading,
    tone: ALERT_TONES.get(severity) ?? tone,
    message: detail,
    source: event,
    hasDuration: true,
  };
}

export interface ContextSection {
  rows: ChartRow[];
  /** What happened only outside the axis, such as "2 alerts". */
  outside: string[];
}

/** Within a topic, the worst alerts come first, then what is about a member of an incident, and then the earliest. */
export function buildContextSection({ context, report, window }: BriefOverview, axis: Span): ContextSection {
  const members = new Set(report.incidents.flatMap((incident) => incident.members.map(({ object }) => object)));
  const sections = CONTEXT_TOPICS.map((topic) => {
    const { noun } = TOPICS[topic];
    const byName = sortBy(
      [
        ...groupBy(
          context.filter((event) => event.topic === topic),
          ({ name }) => name,
        ),
      ],
      [
        ([, events]) => Math.min(...new Set(events.map(rankSeverity))),
        ([, events]) => !events.some(({ object }) => object && members.has(object)),
      ],
    );
    const [inView, outside] = partition(byName, ([, events]) => events.some((event) => spansOverlap(event, axis)));
    const rows = inView.map(([name, events]): ChartRow => {
      const bars = events.map((event) => toBar(event, window?.to ?? 0));
      return {
        key: `${topic}/${encodeURIComponent(name)}`,
        name,
        detail: upperFirst(noun),
        lanes: [{ seen: null, bars, undated: [] }],
      };
    });
    const surplus = rows.slice(MAX_UNFOLDED_PER_TOPIC);
    const folded =
      surplus.length > 1 ? [foldRows(topic, formatCount(surplus.length, `other ${noun}`), surplus)] : surplus;
    return {
      rows: [...rows.slice(0, MAX_UNFOLDED_PER_TOPIC), ...folded],
      outside: outside.length > 0 ? [formatCount(outside.length, noun)] : [],
    };
  });
  return { rows: sections.flatMap(({ rows }) => rows), outside: sections.flatMap(({ outside }) => outside) };
}
