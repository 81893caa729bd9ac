// A grid of operators against CI runs, oldest run first, that shows the worst finding for each pair.
import { useElementSize } from '@mantine/hooks';
import { clamp } from 'es-toolkit';
import { useMemo, useState, type MouseEvent } from 'react';
import { useLocation } from 'wouter';
import type { Fleet } from '../../../shared/api/fleet-responses';
import { listDayTicks } from '../../../shared/charts/run-dates';
import { formatDayWithYear } from '../../../shared/format/rate-text';
import { clusterPath } from '../../lib/page-paths';
import { encodeUrlParams } from '../../lib/url-state';
import { HeightLegend, STATE_MARKS } from '../../ui/HeightLegend';
import { HorizontalScroll } from '../../ui/layout/HorizontalScroll';
import classes from './fleet.module.css';

/** The run recorded changes of conditions, and never named this operator. */
const UNNAMED = 'q';
/** The API gives each run one letter per operator. Worse results are taller, so that colour is not the only signal. */
const RESULTS = [
  { letter: UNNAMED, name: 'No change recorded', fill: 'var(--neutral-edge)', height: 1, hasFinding: false },
  { ...STATE_MARKS.fine, letter: 'o', name: 'Nothing found', hasFinding: false },
  { ...STATE_MARKS.known, letter: 'k', hasFinding: true },
  { ...STATE_MARKS.warning, letter: 'w', hasFinding: true },
  { ...STATE_MARKS.critical, letter: 'c', hasFinding: true },
];
const ROW_HEIGHT = 20;
const MIN_COLUMN_PX = 2;
const MAX_COLUMN_PX = 44;
/** Narrower columns have no gap between them. */
const MIN_SPACED_COLUMN_PX = 6;

export type CiRun = Fleet['runs'][number];
type Result = (typeof RESULTS)[number];

/** An operator's result in a run, or undefined if the run's data does not show that operator. */
export const findResult = (run: CiRun | undefined, operatorIndex: number): Result | undefined =>
  RESULTS.find(({ letter }) => letter === run?.cells[operatorIndex]);

export const describeResult = (run: CiRun, operatorIndex: number): string =>
  findResult(run, operatorIndex)?.name ?? 'Not seen';

/** The SVG path of the cells in one row that have this result. Neighbours without a gap are drawn as one bar. */
function drawRow(runs: CiRun[], row: number, { letter, height }: Result, columnWidth: number): string {
  const gap = columnWidth < MIN_SPACED_COLUMN_PX ? 0 : 2;
  const top = row * ROW_HEIGHT + Math.floor((ROW_HEIGHT - height) / 2);
  let path = '';
  for (let column = 0; column < runs.length; column++) {
    if (runs[column]?.cells[row] !== letter) continue;
    const left = column * columnWidth;
    if (gap === 0) while (runs[column + 1]?.cells[row] === letter) column++;
    path += `M${left} ${top}H${(column + 1) * columnWidth - gap}v${height}H${left}z`;
  }
  return path;
}

export function HeatMap({ fleet: { operators, runs } }: { fleet: Fleet }) {
  const [, navigate] = useLocation();
  const { ref, width } = useElementSize<HTMLDivElement>();
  const [hovered, setHovered] = useState({ column: -1, row: 0 });
  const columnWidth = clamp(Math.floor(width / runs.length), MIN_COLUMN_PX, MAX_COLUMN_PX);
  // There is one path for each kind of result, not an element for each cell, so that thousands of runs draw quickly.
  const paths = useMemo(() => {
    const draw = (result: Result) => operators.map((_, row) => drawRow(runs, row, result, columnWidth)).join('');
    return RESULTS.map((result) => <path key={result.letter} d={draw(result)} fill={result.fill} />);
  }, [operators, runs, columnWidth]);
  const ticks = useMemo(() => listDayTicks(runs, columnWidth), [runs, columnWidth]);
  const locateCell = ({ nativeEvent }: MouseEvent): typeof hovered => ({
    column: Math.floor(nativeEvent.offsetX / columnWidth),
    row: Math.floor(nativeEvent.offsetY / ROW_HEIGHT),
  });
  const hover = (event: MouseEvent): void => setHovered(locateCell(event));
  const openRun = (event: MouseEvent): void => {
    const { column, row } = locateCell(event);
    const result = findResult(runs[column], row);
    const params = result && result.letter !== UNNAMED ? { operators: operators[row] } : {};
    navigate(clusterPath(runs[column]?.name ?? '') + encodeUrlParams(params));
  };
  const run = runs[hovered.column];
  const day = run?.at ? formatDayWithYear(run.at) : 'no date';
  const hoverText = run && `${run.name} · ${day} · ${operators[hovered.row]}: ${describeResult(run, hovered.row)}`;
  const size = { width: columnWidth * runs.length, height: ROW_HEIGHT * operators.length };
  return (
    <>
      <div className={classes.heatMapHeader}>
        <HeightLegend marks={RESULTS}>
          <span>Blank: not seen</span>
        </HeightLegend>
        <strong className="truncate">{hoverText ?? 'Click a cell to open its run'}</strong>
      </div>
      <div className={classes.heatMap}>
        <div>
          <div className={classes.heatMapDates}>Day (UTC)</div>
          {operators.map((name) => (
            <div key={name} className="truncate" style={{ height: ROW_HEIGHT }} title={name}>
              {name}
            </div>
          ))}
        </div>
        <HorizontalScroll ref={ref}>
          <div className={classes.heatMapDates} style={{ minWidth: size.width }}>
            {ticks.map(({ x, label }) => (
              <span key={x} style={{ left: x }}>
                {label}
              </span>
            ))}
          </div>
          <svg data-heat-map {...size} aria-hidden onMouseMove={hover} onClick={openRun}>
            <g pointerEvents="none">
              {run && (
                <rect x={hovered.column * columnWidth - 1} width={columnWidth} height="100%" fill="var(--band)" />
              )}
              {paths}
            </g>
          </svg>
        </HorizontalScroll>
      </div>
    </>
  );
}
