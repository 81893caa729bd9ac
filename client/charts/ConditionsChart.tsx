// The timeline of the operators' Available, Progressing and Degraded conditions.
import { EmptyState } from '@mantine/core';
import { compact } from 'es-toolkit';
import { useMemo } from 'react';
import type { OperatorTimeline } from '../../shared/api/overview-responses';
import {
  ROW_HEIGHT,
  buildOperatorRows,
  drawLanes,
  findWatchGaps,
  listAssumedLanes,
  timelineIntervals,
  toDatedSpans,
  type OperatorRow,
} from '../../shared/charts/condition-rows';
import { drawBars } from '../../shared/charts/time-axis';
import { CORE_CONDITIONS } from '../../shared/domain/model';
import { parseRange } from '../../shared/domain/report-helpers';
import { formatCount } from '../../shared/format/values';
import { matchesNameFilter, parseNameFilter } from '../../shared/lib/name-filter';
import type { Span } from '../../shared/lib/time';
import { useCluster } from '../lib/cluster-context';
import { operatorPath } from '../lib/page-paths';
import { ShellCommand } from '../ui/ShellCommand';
import { ConditionLabel, classifyCondition } from './ConditionLabel';
import { ConditionsTooltip, listObjectFindings } from './ConditionsTooltip';
import { LaneLabel } from './LaneLabel';
import { LaneShapes } from './LaneShapes';
import { assumedLegend } from './LegendMarks';
import { ChartLegend, Plot } from './Plot';
import type { RenderOldTooltip } from './PointerArea';
import { Swatch } from './Swatch';
import { NO_DATA_FILL, useColumnWidths } from './TimeFrame';
import classes from './charts.module.css';

/** What an operator is called while each condition is in its bad status, and where a row draws that condition. */
const BAD_STATES = {
  Available: { label: 'Unavailable', position: 'top lane' },
  Progressing: { label: 'Progressing', position: 'middle' },
  Degraded: { label: 'Degraded', position: 'bottom' },
};
const WORST_FIRST = ['Available', 'Degraded', 'Progressing'] as const;
/** The chart of a single operator draws its row this many times as tall. */
const SINGLE_OPERATOR_SCALE = 5;
const MIN_WIDTH_FOR_COLUMNS_PX = 340;
const UNDERLINE_PX = 2;

/** The note beside a row: the operator's worst current state, or else the kind of one of its findings. */
function summariseRow({ operator, findings }: OperatorRow): { text?: string; bold: boolean } {
  const isBadNow = (type: string): boolean =>
    classifyCondition({ type, status: timelineIntervals(operator, type).at(-1)?.status ?? 'Unknown' }) === type;
  const worstType = WORST_FIRST.find(isBadNow);
  if (worstType) return { text: BAD_STATES[worstType].label, bold: worstType !== 'Progressing' };
  // A kind that reads like one of the states would be taken for the current state, so it comes last and gets a "was".
  const stateWords = Object.values(BAD_STATES).map(({ label }) => label.toLowerCase());
  const kinds = findings.map(({ kind }) => kind);
  return { text: kinds.find((kind) => !stateWords.includes(kind)) ?? (kinds[0] && `was ${kinds[0]}`), bold: true };
}

/** Without times there is nothing to draw, so this lists each condition's last status and its number of changes. */
function UndatedConditions({ operator }: { operator: OperatorTimeline }) {
  // Three columns would overlap in a narrow lane, so that lists only what is not plainly fine.
  const isNarrow = useColumnWidths().plot < MIN_WIDTH_FOR_COLUMNS_PX;
  const isFine = (type: string): boolean => {
    const intervals = timelineIntervals(operator, type);
    return intervals.length === 1 && intervals.every(({ status }) => classifyCondition({ type, status }) === 'good');
  };
  const cells = CORE_CONDITIONS.filter(({ type }) => !isNarrow || !isFine(type)).map(({ type }) => {
    const intervals = timelineIntervals(operator, type);
    const last = intervals.at(-1);
    if (!last) return <span key={type} className="dimmed">{`${type} not shown`}</span>;
    const style = classifyCondition({ type, ...last }) === 'good' ? { color: 'var(--dim)' } : { fontWeight: 600 };
    return (
      <span key={type} title={last.message} style={style}>
        <ConditionLabel type={type} status={last.status} bold={false}>
          {intervals.length > 1 && `, ${formatCount(intervals.length - 1, 'change')}`}
        </ConditionLabel>
      </span>
    );
  });
  return (
    <div
      className="truncate"
      style={isNarrow ? { display: 'flex', gap: 8 } : { display: 'grid', gridTemplateColumns: 'repeat(3, 33.3%)' }}
    >
      {cells.length > 0 ? cells : <span className="dimmed">Fine</span>}
    </div>
  );
}

const conditionNames = (
  <div style={{ alignSelf: 'start', padding: '5px 12px 0 0', lineHeight: '25px', textAlign: 'right' }}>
    {CORE_CONDITIONS.map(({ type }) => (
      <div key={type}>{type}</div>
    ))}
  </div>
);

function OperatorLane({ row, watchGaps, scale }: { row: OperatorRow; watchGaps: Span[]; scale: number }) {
  const { cluster, url, axis, selectedFinding } = useCluster();
  const { operator, transitions } = row;
  const { name } = operator;
  const width = useColumnWidths().plot;
  const height = ROW_HEIGHT * scale;
  const hasTimes = CORE_CONDITIONS.some(({ type }) => toDatedSpans(timelineIntervals(operator, type)).length > 0);
  const underlinedSpans = listObjectFindings(row).flatMap((finding) => parseRange(finding) ?? []);
  const summary = summariseRow(row);
  const transitionsText = formatCount(transitions, 'transition');
  const assumedText = listAssumedLanes(operator).length > 0 && 'its latest status has no time';
  const level = row.findings[0]?.severity;
  const href = url.href(operatorPath(cluster, name));
  const isSelected = scale === 1 && selectedFinding?.operator === name;
  return (
    <div className={classes.lane} data-operator={name} data-selected={isSelected} style={{ height }}>
      {scale === 1 ? <LaneLabel text={name} title={name} level={level} bold={!!level} href={href} /> : conditionNames}
      {axis && hasTimes ? (
        <svg
          width={width}
          height={height}
          role="img"
          aria-label={compact([transitionsText, summary.text, assumedText]).join('; ')}
        >
          <LaneShapes shapes={drawLanes(operator, axis, width, watchGaps, scale)} />
          <path
            d={drawBars(underlinedSpans, axis, width, height - UNDERLINE_PX - 0.5, UNDERLINE_PX)}
            fill="var(--objectFinding)"
          />
        </svg>
      ) : (
        <UndatedConditions operator={operator} />
      )}
      <span className={classes.sideNote}>
        <span className="truncate">{summary.bold ? <strong>{summary.text}</strong> : summary.text}</span>
        {transitions > 0 && (
          <span className="dimmed" title={transitionsText}>
            {transitions}×
          </span>
        )}
      </span>
    </div>
  );
}

/** Shows every operator that the URL's filter matches or, with `operatorName`, that one operator enlarged. */
export function ConditionsChart({ operatorName }: { operatorName?: string }) {
  const { overview, url, axis } = useCluster();
  const allRows = useMemo(() => buildOperatorRows(overview), [overview]);
  const filter = parseNameFilter(url.params.operators);
  const isShown = (name: string): boolean => (operatorName ? name === operatorName : matchesNameFilter(filter, name));
  const rows = allRows.filter(({ operator }) => isShown(operator.name));
  const hiddenCount = allRows.length - rows.length;
  const watchGaps = findWatchGaps(overview);
  const scale = operatorName && axis ? SINGLE_OPERATOR_SCALE : 1;
  const renderTooltip: RenderOldTooltip = (near, y) => {
    const row = rows[Math.floor(y / (ROW_HEIGHT * scale))];
    return row && <ConditionsTooltip row={row} near={near} watchGaps={watchGaps} />;
  };
  if (allRows.length === 0)
    return (
      <EmptyState title="No operator conditions in this window" description="Add them to see outages and flapping:">
        <ShellCommand>oc get clusteroperators,clusterversion -o json</ShellCommand>
      </EmptyState>
    );
  if (rows.length === 0)
    return <EmptyState title="No operator matches" description={`The filter hides all ${hiddenCount}.`} />;
  return (
    <>
      <Plot renderTooltip={renderTooltip}>
        {rows.map((row) => (
          <OperatorLane key={row.operator.name} row={row} watchGaps={watchGaps} scale={scale} />
        ))}
      </Plot>
      {axis && (
        <ChartLegend>
          {Object.entries(BAD_STATES).map(([type, { label, position }]) => (
            <Swatch key={type} fill={`var(--${type})`}>{`${label} (${position})`}</Swatch>
          ))}
          <Swatch fill="var(--unknown)">Unknown</Swatch>
          <Swatch fill="var(--fine)">Fine</Swatch>
          <Swatch fill={NO_DATA_FILL}>No data</Swatch>
          {rows.some(({ operator }) => listAssumedLanes(operator).length > 0) && assumedLegend}
          {rows.some((row) => listObjectFindings(row).length > 0) && (
            <Swatch fill="var(--objectFinding)">Finding on its objects (underline)</Swatch>
          )}
          {hiddenCount > 0 && !operatorName && <span>{hiddenCount} hidden by the filter</span>}
        </ChartLegend>
      )}
    </>
  );
}
