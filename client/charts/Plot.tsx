// Draws a chart's lanes under a time axis, with a grid, markers, a tooltip and drag to zoom.
import { Group } from '@mantine/core';
import type { PropsWithChildren } from 'react';
import { axisTicks, createTimeScale } from '../../shared/charts/time-axis';
import { useCluster } from '../lib/cluster-context';
import { PlotMarkers } from './PlotMarkers';
import { PointerArea, type RenderOldTooltip } from './PointerArea';
import { useColumnWidths } from './TimeFrame';
import classes from './charts.module.css';

/** A tick this close to the right edge has no room for its label. */
const TICK_MARGIN_PX = 12;
const PLOT_STYLE = { padding: '4px 12px 10px', fontSize: 12 };

/** The key to a chart's colours. */
export const ChartLegend = Group.withProps({ gap: '2px 14px', px: 'sm', pb: 'xs', c: 'dimmed', fz: 11.5 });

export function Plot({ renderTooltip, children }: PropsWithChildren<{ renderTooltip: RenderOldTooltip }>) {
  const { axis } = useCluster();
  const width = useColumnWidths().plot;
  if (!axis) return <div style={PLOT_STYLE}>{children}</div>;
  const toX = createTimeScale(axis, width);
  const ticks = axisTicks(axis, width).map(({ at, label }) => ({ at, label, left: toX(at) }));
  const labelledTicks = ticks.filter(({ left }) => left < width - TICK_MARGIN_PX);
  return (
    <div style={PLOT_STYLE}>
      <div className={classes.ticks} aria-hidden>
        <span style={{ left: 'calc(19px - var(--label-width))', translate: 'none' }}>UTC</span>
        {labelledTicks.map(({ at, label, left }) => (
          <span key={at} style={{ left }}>
            {label}
          </span>
        ))}
      </div>
      <div style={{ position: 'relative' }}>
        {children}
        <div className={classes.overlay}>
          {ticks.map(({ at, left }) => (
            <div key={at} className={classes.line} style={{ left, opacity: 0.07 }} />
          ))}
          <PlotMarkers axis={axis} />
          <PointerArea axis={axis} renderTooltip={renderTooltip} />
        </div>
      </div>
    </div>
  );
}
