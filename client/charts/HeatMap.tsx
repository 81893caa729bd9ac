import { useElementSize } from '@mantine/hooks';
import { useMemo, useState, type MouseEvent, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { Fleet } from '../../shared/api/responses';
import { ROW_HEIGHT } from '../../shared/charts/condition-rows';
import { clusterPath, searchOf } from '../lib/view';
import { Swatch } from './Plot';

/** Worse cells are taller, so they differ without colour. */
const CELLS = [
  { letter: 'o', name: 'Nothing found', fill: 'var(--good)', height: 4 },
  { letter: 'k', name: 'Known issue', fill: 'var(--Progressing)', height: 8 },
  { letter: 'w', name: 'Warning', fill: 'var(--Degraded)', height: 12 },
  { letter: 'c', name: 'Critical', fill: 'var(--Available)', height: 16 },
];

export const cellName = (letter = ''): string => CELLS.find((cell) => cell.letter === letter)?.name ?? 'Not seen';

function pathOf(runs: Fleet['runs'], row: number, { letter, height }: (typeof CELLS)[number], size: number): string {
  const gap = size < 6 ? 0 : 2;
  // Cells that are too thin for a gap are drawn as one bar.
  const stretches = runs
    .map(({ cells }) => cells[row])
    .join('')
    .matchAll(new RegExp(gap ? letter : `${letter}+`, 'g'));
  return [...stretches]
    .map(
      ({ index, 0: { length } }) =>
        `M${index * size} ${row * ROW_HEIGHT + (ROW_HEIGHT - height) / 2}h${length * size - gap}v${height}H${index * size}z`,
    )
    .join('');
}

/** Operators against runs, oldest first. One path per kind of cell, so thousands of runs stay quick. */
export function HeatMap({ fleet: { operators, runs } }: { fleet: Fleet }): ReactNode {
  const [, navigate] = useLocation();
  const { ref, width } = useElementSize<HTMLDivElement>();
  const [point, setPoint] = useState({ run: -1, operator: 0 });
  const size = Math.max(3, Math.min(44, Math.floor(width / runs.length)));
  const pointAt = ({ nativeEvent }: MouseEvent): typeof point => ({
    run: Math.floor(nativeEvent.offsetX / size),
    operator: Math.floor(nativeEvent.offsetY / ROW_HEIGHT),
  });
  const hrefOf = ({ run, operator }: typeof point): string =>
    clusterPath(runs[run]?.name ?? '') +
    searchOf({ operators: runs[run]?.cells[operator] === '-' ? undefined : operators[operator] });
  const paths = useMemo(
    () => CELLS.map((cell) => operators.map((_, row) => pathOf(runs, row, cell, size)).join('')),
    [operators, runs, size],
  );
  const run = runs[point.run];
  return (
    <>
      <div className="legend">
        {CELLS.map(({ name, fill }) => (
          <Swatch key={name} fill={fill}>
            {name}
          </Swatch>
        ))}
        <span>Blank: not seen</span>
        <strong>
          {run
            ? `${run.name} · ${operators[point.operator]}: ${cellName(run.cells[point.operator])}`
            : 'Click a cell to open its run'}
        </strong>
      </div>
      <div className="heat">
        <div>
          {operators.map((name) => (
            <div key={name} style={{ height: ROW_HEIGHT }} title={name}>
              {name}
            </div>
          ))}
        </div>
        {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- what scrolls must be reachable by keyboard */}
        <div ref={ref} className="scroll" tabIndex={0}>
          <svg
            data-heat-map
            width={size * runs.length}
            height={ROW_HEIGHT * operators.length}
            aria-hidden
            onMouseMove={(event) => setPoint(pointAt(event))}
            onClick={(event) => navigate(hrefOf(pointAt(event)))}
          >
            {run && <rect x={point.run * size - 1} width={size} height="100%" fill="var(--grid)" />}
            {CELLS.map(({ letter, fill }, index) => (
              <path key={letter} d={paths[index]} fill={fill} />
            ))}
          </svg>
        </div>
      </div>
    </>
  );
}
