// The rows of the aligned timelines. Each has a lane for before above a lane for after, and each lane has its own axis.
import { compact, upperFirst } from 'es-toolkit';
import { Fragment, type ReactNode } from 'react';
import { TONE_TEXTS } from '../../../shared/charts/palette';
import { describeRow, type RowState } from '../../../shared/charts/row-state';
import { formatTime, formatTimeNear } from '../../../shared/format/times';
import { MILLISECOND, SECOND, type Span } from '../../../shared/lib/time';
import { LanePlot } from '../../charts/lanes/LanePlot';
import { RowTooltip } from '../../charts/lanes/RowTooltip';
import { FoldButton, useFold } from '../../charts/timeline/FoldButton';
import { RowName } from '../../charts/timeline/RowName';
import { TimelineRow } from '../../charts/timeline/TimelineRow';
import { TimelineContext, useTimeline } from '../../charts/timeline/timeline-context';
import { subjectPath } from '../../lib/page-paths';
import { useTimeZone } from '../../lib/time-zone';
import { LevelIcon } from '../../ui/LevelIcon';
import { shiftSpan, type AlignedAxes } from './aligned-axes';
import classes from './compare.module.css';
import type { RowPair } from './row-pairs';
import { SIDES, buildSideHref, mapSides, type BySide, type Side, type SideResult } from './sides';

const NO_TIMELINE: RowState = { text: 'No finding', tone: 'neutral', details: [] };

/** `spans` are the times that the sides show when nothing is zoomed. Each row's states are those at their ends. */
export type Alignment = AlignedAxes & { results: BySide<SideResult>; spans: BySide<Span | null> };
type Props = { pair: RowPair; alignment: Alignment };

function PairTooltip({ pair, alignment: { axes, leading }, near }: Props & { near: Span }) {
  const zone = useTimeZone();
  return SIDES.map((side) => {
    const [row, axis] = [pair.rows[side], axes[side]];
    const own = axis ? shiftSpan(near, axis.from - (axes[leading]?.from ?? 0)) : near;
    const middle = (own.from + own.to) / 2;
    const unit = own.to - own.from < SECOND ? MILLISECOND : SECOND;
    const name = `${upperFirst(side)}: ${pair.name}`;
    return (
      <Fragment key={side}>
        {axis && side !== leading && (
          <div className={classes.secondTime}>{formatTime(middle - (middle % unit), zone)}</div>
        )}
        {row ? (
          <RowTooltip row={{ ...row, name }} near={own} />
        ) : (
          <div>
            <strong>{name}</strong> has no finding. Its page shows what the data has on it.
          </div>
        )}
      </Fragment>
    );
  });
}

function SideState({ side, state, span }: { side: Side; state?: RowState; span: Span | null }) {
  const zone = useTimeZone();
  const lastSeen =
    span && state?.lastSeen !== undefined && `last seen ${formatTimeNear(state.lastSeen, span.to, zone)}`;
  return (
    <div className={classes.state} data-state={side} title={compact([...(state?.details ?? []), lastSeen]).join(' · ')}>
      <strong style={state && { color: `var(--${TONE_TEXTS[state.tone]})` }}>{state?.text}</strong>
      {lastSeen && <small>{lastSeen}</small>}
    </div>
  );
}

function PairRow({ pair, alignment, name }: Props & { name: ReactNode }) {
  const layout = useTimeline();
  const { axes, spans } = alignment;
  const states = mapSides((side) => {
    const row = pair.rows[side];
    return row ? describeRow(row, spans[side], spans[side]?.to ?? 0) : NO_TIMELINE;
  });
  const laneNames = SIDES.map((side) => (
    <div key={side} className={classes.lane}>
      {upperFirst(side)}
    </div>
  ));
  return (
    <TimelineRow
      data-pair={pair.name}
      name={name}
      lanes={laneNames}
      side={
        <div className={classes.states}>
          {SIDES.map((side) => (
            <SideState key={side} side={side} state={states[side]} span={spans[side]} />
          ))}
        </div>
      }
      renderTooltip={(near) => <PairTooltip pair={pair} alignment={alignment} near={near} />}
    >
      <div>
        {SIDES.map((side) => (
          <div
            key={side}
            className={classes.lane}
            data-side={side}
            role="img"
            aria-label={compact([`Timeline of ${pair.name}, ${side}`, states[side]?.text]).join(': ')}
          >
            <TimelineContext value={{ ...layout, axis: axes[side] }}>
              {pair.rows[side]?.lanes.map((lane, index) => (
                <LanePlot key={index} lane={lane} />
              ))}
            </TimelineContext>
          </div>
        ))}
      </div>
    </TimelineRow>
  );
}

/** The name opens the object's page on the later side, unless only the earlier one has it. */
function PairName({ pair: { name, detail, severity, rows }, alignment }: Props) {
  const side = rows.after?.object ? 'after' : 'before';
  const object = rows[side]?.object;
  const href = object && buildSideHref(alignment.results[side], (cluster) => subjectPath(cluster, object));
  return (
    <RowName text={name} href={href} detail={detail} icon={severity && <LevelIcon level={severity} size={15} />} />
  );
}

function FoldedPairRow({ folded, ...props }: Props & { folded: RowPair[] }) {
  const fold = useFold(props.pair.key);
  return (
    <>
      <PairRow {...props} name={<FoldButton fold={fold}>{props.pair.name}</FoldButton>} />
      {fold.isUnfolded && <PairRows pairs={folded} alignment={props.alignment} />}
    </>
  );
}

export function PairRows({ pairs, alignment }: { pairs: RowPair[]; alignment: Alignment }) {
  return pairs.map((pair) =>
    pair.folded ? (
      <FoldedPairRow key={pair.key} pair={pair} folded={pair.folded} alignment={alignment} />
    ) : (
      <PairRow key={pair.key} pair={pair} alignment={alignment} name={<PairName pair={pair} alignment={alignment} />} />
    ),
  );
}
