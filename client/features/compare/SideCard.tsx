// One side of a comparison: the fields that choose its cluster and its time, and its verdict.
import { NativeSelect } from '@mantine/core';
import { upperFirst } from 'es-toolkit';
import type { ClusterSummary } from '../../../shared/api/home-responses';
import { parseRange } from '../../../shared/domain/report-helpers';
import {
  VERDICT_LABELS,
  formatChangesCaption,
  formatClusterVersion,
  formatRange,
} from '../../../shared/format/report-text';
import { formatCount, formatList } from '../../../shared/format/values';
import { compareText } from '../../../shared/lib/lists';
import { clusterPath } from '../../lib/page-paths';
import { useTimeZone } from '../../lib/time-zone';
import { useUrlState } from '../../lib/url-state';
import { AppLink } from '../../ui/AppLink';
import { LevelIcon } from '../../ui/LevelIcon';
import { Tag } from '../../ui/Tag';
import { LinkButton } from '../../ui/buttons/LinkButton';
import { WindowPicker } from './WindowPicker';
import classes from './compare.module.css';
import { WINDOW_PARAMS, buildSideHref, toWindowParams, type Side, type SideResult } from './sides';

function SideVerdict({ side, result }: { side: Side; result: SideResult }) {
  const url = useUrlState();
  const zone = useTimeZone();
  const { cluster, range, verdict, changes } = result;
  const { level, statement, headline, blindSpots } = verdict;
  const changesCaption = changes && formatChangesCaption(changes);
  const missing = formatList(
    blindSpots.map((spot) => spot.missing),
    Infinity,
  );
  return (
    <div className={classes.verdict} data-verdict={level}>
      <div className={classes.tags}>
        <Tag
          level={level}
          icon={
            <span aria-hidden>
              <LevelIcon level={level} size={13} />
            </span>
          }
        >
          {VERDICT_LABELS[level]}
        </Tag>
        {blindSpots.length > 0 && (
          <Tag title={`Not in the data: ${missing}`}>{formatCount(blindSpots.length, 'blind spot')}</Tag>
        )}
        <small>
          {formatClusterVersion(cluster)} · {formatRange(range, zone)}
        </small>
      </div>
      <AppLink href={buildSideHref(result, clusterPath)}>{statement ?? headline}</AppLink>
      {changesCaption && (
        <small>
          {changesCaption}{' '}
          <LinkButton onClick={() => url.push({ [WINDOW_PARAMS[side].revision]: undefined })}>
            Use the current data
          </LinkButton>
        </small>
      )}
    </div>
  );
}

type Props = { side: Side; clusters: ClusterSummary[]; result?: SideResult };

export function SideCard({ side, clusters, result }: Props) {
  const url = useUrlState();
  const name = url.params[side] ?? '';
  const selected = clusters.find((cluster) => cluster.name === name);
  const options = [
    { value: '', label: 'Choose a cluster' },
    ...(name && !selected ? [{ value: name, label: `${name} (not found)` }] : []),
    ...clusters.map((cluster) => cluster.name).toSorted(compareText),
  ];
  return (
    <section className={classes.side} aria-label={upperFirst(side)}>
      <div className={classes.fields}>
        <h2>{upperFirst(side)}</h2>
        <NativeSelect
          size="xs"
          aria-label={`Cluster ${side}`}
          data={options}
          value={name}
          onChange={({ target }) => url.push({ [side]: target.value, ...toWindowParams(side), zoom: undefined })}
        />
        <WindowPicker side={side} bounds={selected ? parseRange(selected.range) : null} disabled={!selected} />
      </div>
      {result && <SideVerdict side={side} result={result} />}
    </section>
  );
}
