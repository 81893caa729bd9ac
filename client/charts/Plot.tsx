// The frame that all charts of a page share: one time axis, one crosshair, drag to zoom.
import {
  createContext,
  use,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type CSSProperties,
  type PointerEvent,
  type ReactNode,
} from 'react';
import { axisTicks, createTimeScale, formatZoom } from '../../shared/charts/time-axis';
import { parseRange } from '../../shared/domain/findings';
import { formatTime } from '../../shared/format/times';
import { spanContains, spansOverlap, type Span } from '../../shared/lib/spans';
import { MILLISECOND, parseTime, toRfc3339 } from '../../shared/lib/time';
import { useCluster } from '../lib/cluster';
import { embedded } from '../lib/place';

const Layout = createContext({ label: 0, width: 0, side: 0 });

/** The width of the plotted area. */
export const usePlotWidth = (): number => use(Layout).width;

/** The room to the right of it; none where the page is narrow. */
export const useSideWidth = (): number => use(Layout).side;

export function TimeFrame({ children }: { children: ReactNode }): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const [whole, setWhole] = useState(0);
  useLayoutEffect(() => {
    const measure = (): void => setWhole(frame.current?.clientWidth ?? 0);
    const observer = new ResizeObserver(measure);
    if (frame.current) observer.observe(frame.current);
    measure();
    return () => observer.disconnect();
  }, []);
  const [label, side] = whole < 480 ? [120, 0] : whole < 820 ? [190, 0] : [280, 136];
  const width = Math.max(50, whole - label - side - 26);
  // A new object would redraw the slow charts with each zoom, before the quick ones show.
  const layout = useMemo(() => ({ label, width, side }), [label, width, side]);
  return (
    <div
      ref={frame}
      className="stack frame"
      style={{ '--label': `${label}px`, '--side': `${side}px`, '--plot': `${width}px` } as CSSProperties}
    >
      <svg width="0" height="0" className="defs" aria-hidden>
        <pattern id="gap" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
          <rect width="6" height="6" fill="var(--page)" />
          <rect width="1.2" height="6" fill="var(--hatch)" />
        </pattern>
      </svg>
      {whole > 0 && <Layout value={layout}>{children}</Layout>}
    </div>
  );
}

/** What to say of the point under the pointer. `near` is the time within a few pixels of it. */
export type Describe = (near: Span, y: number) => ReactNode;

const DRAG = 4;

/** Only this re-renders as the pointer moves. The crosshair is a CSS variable, so that the other charts need not. */
function Pointer({ axis, describe }: { axis: Span; describe: Describe }): ReactNode {
  const { view } = useCluster();
  const width = usePlotWidth();
  const [point, setPoint] = useState<{ x: number; y: number; left: number; top: number } | null>(null);
  const [start, setStart] = useState<number | null>(null);
  const timeAt = (x: number): number =>
    Math.round((axis.from + (x / width) * (axis.to - axis.from)) / MILLISECOND) * MILLISECOND;
  const track = (event: PointerEvent<HTMLElement>): number => {
    const box = event.currentTarget.getBoundingClientRect();
    const x = Math.min(Math.max(event.clientX - box.left, 0), width);
    const gone = event.type === 'pointerleave';
    event.currentTarget
      .closest<HTMLElement>('.frame')
      ?.querySelectorAll<HTMLElement>('.crosshair')
      .forEach(({ style }) => style.setProperty('--x', gone ? '-9999px' : `${x}px`));
    setPoint(gone ? null : { x, y: event.clientY - box.top, left: event.clientX, top: event.clientY });
    return x;
  };
  const release = (event: PointerEvent<HTMLElement>): void => {
    const x = track(event);
    setStart(null);
    if (start === null) return;
    const from = timeAt(Math.min(start, x));
    if (Math.abs(x - start) >= DRAG)
      view.set({ zoom: formatZoom({ from, to: Math.max(timeAt(Math.max(start, x)), from + 10 * MILLISECOND) }) });
    else if (view.params.at) view.set({ at: toRfc3339(from) }, { replace: true });
  };
  const press = (event: PointerEvent<HTMLElement>): void => {
    if (event.button !== 0 || embedded) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setStart(track(event));
  };
  const place = point && {
    ...(point.left > innerWidth / 2
      ? { right: document.documentElement.clientWidth - point.left + 14 }
      : { left: point.left + 14 }),
    ...(point.top > innerHeight / 2 ? { bottom: innerHeight - point.top + 14 } : { top: point.top + 14 }),
  };
  return (
    <div
      className="pointer"
      data-plot
      onPointerMove={track}
      onPointerLeave={track}
      onPointerDown={press}
      onPointerUp={release}
      onPointerCancel={() => setStart(null)}
    >
      <div className="crosshair" />
      {point && start !== null && (
        <div className="band" style={{ left: Math.min(start, point.x), width: Math.abs(point.x - start) }} />
      )}
      {point && place && start === null && (
        <div className="tooltip" role="tooltip" style={place}>
          <div className="dim">{formatTime(timeAt(point.x))}</div>
          {describe({ from: timeAt(point.x - DRAG), to: timeAt(point.x + DRAG) }, point.y)}
        </div>
      )}
    </div>
  );
}

/** The chosen finding with its evidence, the notes, and the end of the install. */
function Marks({ axis }: { axis: Span }): ReactNode {
  const { overview, selected, view } = useCluster();
  const x = createTimeScale(axis, usePlotWidth());
  const span = selected && parseRange(selected);
  const inside = (at: number | null): at is number => at !== null && spanContains(axis, at);
  const moment = parseTime(view.params.at);
  // Trouble to the left of it is expected, and no warning.
  const install = overview.history.at(-1);
  const installed = install?.completed && install.from !== null ? install.to : null;
  return (
    <>
      {span && spansOverlap(span, axis) && (
        <div className="band chosen" style={{ left: x(span.from), width: Math.max(2, x(span.to) - x(span.from)) }} />
      )}
      {selected?.evidence
        .map(({ at }) => parseTime(at))
        .filter(inside)
        .map((at, index) => (
          <div key={index} className="mark" data-evidence style={{ left: x(at) }} />
        ))}
      {overview.pins
        .filter(({ at }) => at !== null)
        .map(
          ({ id, at }, index) =>
            inside(at) && (
              <div key={id} className="note" style={{ left: x(at) }}>
                <span className="flag">{index + 1}</span>
              </div>
            ),
        )}
      {inside(installed) && (
        <div className="note installed" style={{ left: x(installed) }}>
          <span>install done</span>
        </div>
      )}
      {inside(moment) && <div className="note" style={{ left: x(moment) }} />}
    </>
  );
}

/** Rows under a time axis. Each row is a label, a plot of `usePlotWidth()` and a side note. */
export function Plot({ describe, children }: { describe: Describe; children: ReactNode }): ReactNode {
  const { axis } = useCluster();
  const width = usePlotWidth();
  if (!axis) return <div className="plot">{children}</div>;
  const x = createTimeScale(axis, width);
  const ticks = axisTicks(axis, width);
  return (
    <div className="plot">
      <div className="ticks" aria-hidden>
        <span className="zone">UTC</span>
        {ticks.map(
          ({ at, label }) =>
            x(at) < width - 12 && (
              <span key={at} style={{ left: x(at) }}>
                {label}
              </span>
            ),
        )}
      </div>
      <div className="rows">
        {children}
        <div className="over">
          {ticks.map(({ at }) => (
            <div key={at} className="grid" style={{ left: x(at) }} />
          ))}
          <Marks axis={axis} />
          <Pointer axis={axis} describe={describe} />
        </div>
      </div>
    </div>
  );
}

export const Swatch = ({ fill, children }: { fill: string; children: ReactNode }): ReactNode => (
  <span className="swatch">
    <svg width="10" height="10" aria-hidden>
      <rect width="10" height="10" rx="2" fill={fill} />
    </svg>
    {children}
  </span>
);

export const GAP = 'url(#gap)';
