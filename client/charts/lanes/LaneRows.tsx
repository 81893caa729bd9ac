// Draws rows of lanes on the cluster's timeline. A folded row opens to the rows that it stands for.
import { compact } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import type { ChartRow } from '../../../shared/charts/chart-rows';
import { findLaneHeight } from '../../../shared/charts/lane-layout';
import { describeRow } from '../../../shared/charts/row-state';
import type { Incident } from '../../../shared/domain/report';
import { formatNumber } from '../../../shared/format/values';
import { useCluster } from '../../lib/cluster-context';
import { subjectPath } from '../../lib/page-paths';
import { LevelIcon, findMarkColour } from '../../ui/LevelIcon';
import { StartTag } from '../../ui/StartTag';
import { LinkButton } from '../../ui/buttons/LinkButton';
import { FoldButton, useFold } from '../timeline/FoldButton';
import { RowName } from '../timeline/RowName';
import { TimelineRow } from '../timeline/TimelineRow';
import { TimelineNotice } from '../timeline/TimelineSection';
import { useTimeline } from '../timeline/timeline-context';
import { LanePlot } from './LanePlot';
import { RowStateText } from './RowStateText';
import { RowTooltip } from './RowTooltip';
import classes from './lanes.module.css';

const ROWS_AT_A_TIME = 100;

interface Options {
  /** The rows of this incident's members are marked. */
  incident?: Incident;
  /** Attributes that say what each row is about, such as `data-operator`. */
  identify?: (row: ChartRow) => Record<`data-${string}`, string | undefined>;
  /** What stands under a folded row while it is closed. */
  renderFolded?: (rows: ChartRow[]) => ReactNode;
}

const LaneNames = ({ row }: { row: ChartRow }) =>
  row.lanes.map((lane, index) => {
    const isNotable = lane.bars.length > 0 || lane.undated.some(({ tone }) => tone);
    return (
      <div
        key={index}
        className={isNotable ? classes.notableLane : undefined}
        style={{ lineHeight: `${findLaneHeight(lane)}px` }}
      >
        {lane.name}
      </div>
    );
  });

function LaneRow({ row, name, incident, identify }: Options & { row: ChartRow; name?: ReactNode }) {
  const { cluster, overview, url, selectedFinding } = useCluster();
  const { axis } = useTimeline();
  const { object, severity, lanes, folded = [row] } = row;
  const state = describeRow(row, axis, overview.window?.to ?? 0);
  const isMember = incident && folded.every((own) => incident.members.some((member) => member.object === own.key));
  const isStart = incident && incident.members.length > 1 && row.key === incident.members[0]?.object;
  const incidentColour = isMember ? findMarkColour(incident.severity) : undefined;
  const ownName = (
    <RowName
      text={row.name}
      href={object && url.href(subjectPath(cluster, object))}
      icon={severity && <LevelIcon level={severity} size={15} />}
      tag={isStart && <StartTag />}
      detail={row.detail}
    />
  );
  return (
    <TimelineRow
      {...identify?.(row)}
      name={name ?? ownName}
      lanes={lanes.some((lane) => lane.name) && <LaneNames row={row} />}
      side={state && <RowStateText state={state} />}
      markColour={object && selectedFinding?.object === object ? 'var(--link)' : incidentColour}
      renderTooltip={(near) => <RowTooltip row={row} near={near} />}
    >
      <div
        className={classes.plots}
        role="img"
        aria-label={compact([`Timeline of ${row.name}`, state?.text]).join(': ')}
      >
        {lanes.map((lane, index) => (
          <LanePlot key={index} lane={lane} />
        ))}
      </div>
    </TimelineRow>
  );
}

function FoldedRow({ row, folded, ...options }: Options & { row: ChartRow; folded: ChartRow[] }) {
  const fold = useFold(row.key);
  const [limit, setLimit] = useState(ROWS_AT_A_TIME);
  return (
    <>
      <LaneRow {...options} row={row} name={<FoldButton fold={fold}>{row.name}</FoldButton>} identify={undefined} />
      {fold.isUnfolded ? <LaneRows {...options} rows={folded.slice(0, limit)} /> : options.renderFolded?.(folded)}
      {fold.isUnfolded && folded.length > limit && (
        <TimelineNotice>
          <LinkButton onClick={() => setLimit(limit + ROWS_AT_A_TIME)}>
            Show more ({formatNumber(folded.length - limit)} left)
          </LinkButton>
        </TimelineNotice>
      )}
    </>
  );
}

export function LaneRows({ rows, ...options }: Options & { rows: ChartRow[] }) {
  return rows.map((row) =>
    row.folded ? (
      <FoldedRow key={row.key} {...options} row={row} folded={row.folded} />
    ) : (
      <LaneRow key={row.key} {...options} row={row} />
    ),
  );
}
