// The rows of one source of write rates: the first few writers, and one row for the rest that unfolds.
import { IconArrowsExchange, IconRepeat } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { drawRateBars, listRateBars, toRatePerMinute, type RateBar } from '../../../shared/charts/rate-bars';
import { addRows, describeRoles, splitRateRows } from '../../../shared/charts/rate-rows';
import type { RateCounts, RateRow, RateTable, Role } from '../../../shared/charts/rate-rows';
import type { Incident } from '../../../shared/domain/report';
import { formatRate } from '../../../shared/format/report-text';
import { formatSpan } from '../../../shared/format/times';
import { formatCount, formatDuration, formatNumber } from '../../../shared/format/values';
import { MILLISECOND, SECOND, clipSpans, spanContains, totalDuration, type Span } from '../../../shared/lib/time';
import { FoldButton, useFold } from '../../charts/timeline/FoldButton';
import { RowName } from '../../charts/timeline/RowName';
import { TimelineRow } from '../../charts/timeline/TimelineRow';
import { useTimeline } from '../../charts/timeline/timeline-context';
import { useCluster } from '../../lib/cluster-context';
import { useTimeZone } from '../../lib/time-zone';
import { LEVEL_STYLES, LevelIcon } from '../../ui/LevelIcon';
import { RateFigures } from './RateFigures';
import { BARS_HEIGHT_PX, CountBars, HourBars, RatePlot } from './RatePlot';
import { useNarrowedHref } from './write-queries';
import classes from './writes.module.css';

const ICON_SIZE = 15;

/** What each source's rows are, and how the Writes page groups the writes of one row. */
const SOURCES = {
  audit: { writer: 'manager', nextGrouping: 'object', absence: 'No audit log covers this time.' },
  snapshots: {
    writer: 'manager',
    nextGrouping: 'object',
    absence: 'No write was seen, and no audit log covers this time.',
  },
  counts: { writer: 'user', nextGrouping: 'resource', absence: 'No counts are shown for this time.' },
} as const;

export interface RateSource extends RateTable {
  kind: keyof typeof SOURCES;
  axis: Span;
  /** The time in which the source would have shown a write. */
  covered: readonly Span[];
  /** The time that each bar stands for. Without it, each bucket is a bar that shows a rate. */
  barDuration?: number;
}

function BarTooltip({ source, label, bar }: { source: RateSource; label: string; bar?: RateBar }) {
  const zone = useTimeZone();
  const covered = bar ? clipSpans(source.covered, bar) : [];
  if (!bar || (bar.writes === 0 && totalDuration(covered) === 0)) return <div>{SOURCES[source.kind].absence}</div>;
  const { from, to, writes, refused, repeated } = bar;
  const isAudited = source.kind === 'audit';
  const coveredTime = totalDuration(covered);
  return (
    <div>
      <strong className="message">{label}</strong>
      <div>
        {(isAudited ? '' : 'At least ') + formatCount(writes, 'write')} in {formatDuration(to - from)}
        {source.kind === 'counts' && `, or ${formatRate(toRatePerMinute(bar))} a minute`}
        {isAudited && coveredTime < to - from && `, of which an audit log covers ${formatDuration(coveredTime)}`}
      </div>
      {repeated > 0 && <div className={classes.repeated}>{formatNumber(repeated)} in a fight or loop</div>}
      {refused > 0 && <div className="critical">{formatNumber(refused)} refused</div>}
      <div className="dimmed">{formatSpan(bar, zone, to - from < SECOND ? MILLISECOND : SECOND)}</div>
    </div>
  );
}

type RowProps = { source: RateSource; counts: RateCounts; label: string; name: ReactNode; markColour?: string };

function Row({ source, counts, label, name, ...rest }: RowProps) {
  const { kind, axis, buckets, covered, barDuration } = source;
  const { width } = useTimeline();
  const bars = listRateBars(counts, buckets, barDuration);
  const paths = barDuration && drawRateBars(bars, axis, { width, height: BARS_HEIGHT_PX });
  const findBar = ({ from, to }: Span): RateBar | undefined => {
    const under = bars.find((bar) => spanContains(bar, (from + to) / 2));
    // A bar may be narrower than the pointer can aim.
    return under?.writes ? under : (bars.find((bar) => bar.writes > 0 && bar.from < to && bar.to > from) ?? under);
  };
  return (
    <TimelineRow
      {...rest}
      name={<div className={classes.name}>{name}</div>}
      side={<RateFigures counts={counts} buckets={buckets} isLowerBound={kind !== 'audit'} />}
      renderTooltip={(near) => <BarTooltip source={source} label={label} bar={findBar(near)} />}
    >
      <RatePlot axis={axis} covered={covered}>
        {paths ? <CountBars paths={paths} /> : <HourBars bars={bars} axis={axis} />}
      </RatePlot>
    </TimelineRow>
  );
}

function RoleIcon({ role: { finding, partners, isOfRefusals } }: { role: Role }) {
  if (isOfRefusals) return <LevelIcon level={finding.severity} size={ICON_SIZE} />;
  const Icon = partners.length > 0 ? IconArrowsExchange : IconRepeat;
  return <Icon size={ICON_SIZE} color="var(--fight)" aria-hidden />;
}

function WriterRow({ source, row, incident }: { source: RateSource; row: RateRow; incident?: Incident }) {
  const { selectedFinding } = useCluster();
  const toHref = useNarrowedHref();
  const { writer, nextGrouping } = SOURCES[source.kind];
  const { name, label, roles } = row;
  const isInIncident = incident && roles.some(({ finding }) => incident.findings.includes(finding.id));
  const incidentColour = isInIncident ? LEVEL_STYLES[incident.severity].color : undefined;
  const rowName = (
    <RowName
      text={label}
      title={name ?? undefined}
      href={name === null ? undefined : toHref(writer, name, nextGrouping)}
      icon={roles[0] && <RoleIcon role={roles[0]} />}
      detail={describeRoles(roles)}
    />
  );
  return (
    <Row
      {...{ [`data-${writer}`]: name }}
      source={source}
      counts={row}
      label={label}
      name={rowName}
      markColour={roles.some(({ finding }) => finding === selectedFinding) ? 'var(--link)' : incidentColour}
    />
  );
}

type Props = { source: RateSource; minRows: number; incident?: Incident };

export function RateRows({ source, minRows, incident }: Props) {
  const { writer } = SOURCES[source.kind];
  const fold = useFold(`${writer}s`);
  const { shown, folded } = splitRateRows(source.rows, minRows);
  const renderRows = (rows: RateRow[]) =>
    rows.map((row) => <WriterRow key={row.name} source={source} row={row} incident={incident} />);
  // The last row may itself stand for several writers.
  const foldLabel =
    folded.at(-1)?.name === null ? `All other ${writer}s` : `${formatNumber(folded.length)} other ${writer}s`;
  return (
    <>
      {renderRows(shown)}
      {folded.length > 0 && (
        <Row
          source={source}
          counts={addRows(folded)}
          label={foldLabel}
          name={<FoldButton fold={fold}>{foldLabel}</FoldButton>}
        />
      )}
      {fold.isUnfolded && renderRows(folded)}
    </>
  );
}
