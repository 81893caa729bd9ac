// A finding's share of runs for each value of a label. Choosing a value narrows the list of affected runs.
import { SegmentedControl } from '@mantine/core';
import type { FleetFindingView, LabelBreakdown } from '../../../shared/api/fleet-finding-responses';
import type { Proportion } from '../../../shared/api/fleet-responses';
import { formatPercent, formatProportion } from '../../../shared/format/report-text';
import { formatList, formatNumber } from '../../../shared/format/values';
import { useUrlState } from '../../lib/url-state';
import { Panel } from '../../ui/layout/Panel';
import classes from './fleet-finding.module.css';
import { toLabelFilter } from './run-filters';
import { useFoldedList } from './use-folded-list';

const MAX_VALUES = 5;

const toRate = (share: Proportion | null): number => (share ? share.hits / share.runs : 0);

export const chooseBreakdown = ({ byLabel }: FleetFindingView, key: string | undefined): LabelBreakdown | undefined =>
  byLabel.find((breakdown) => breakdown.key === key) ?? byLabel[0];

function LabelValues({
  breakdown: { key, values },
  affectedCount,
}: {
  breakdown: LabelBreakdown;
  affectedCount: number;
}) {
  const { params, push } = useUrlState();
  const { shown, foldButton } = useFoldedList(values, MAX_VALUES);
  const highest = Math.max(...values.flatMap(({ share, base }) => [toRate(share), toRate(base)]));
  const toPosition = (share: Proportion): string => `${(100 * toRate(share)) / highest}%`;
  const nameValue = (value: string | null): string => value ?? `no ${key}`;
  const leader = values.find(({ standsOut }) => standsOut);
  return (
    <>
      <div className={classes.labelRows}>
        {shown.map(({ value, share, base, standsOut }) => {
          const label = toLabelFilter(key, value);
          return (
            <button
              key={label}
              type="button"
              className={classes.choice}
              data-marked={standsOut || undefined}
              aria-pressed={params.label === label}
              title={`${nameValue(value)}: ${formatProportion(share)}${base ? `. Base: ${formatProportion(base)}` : ''}`}
              onClick={() => push({ label: params.label === label ? undefined : label })}
            >
              <span className={`truncate ${classes.choiceName}`}>{nameValue(value)}</span>
              <span className={classes.bar}>
                <span style={{ width: toPosition(share) }} />
                {base && <i style={{ left: toPosition(base) }} />}
              </span>
              <strong>{formatPercent(toRate(share))}</strong>
              <span className="dimmed">{`${formatNumber(share.hits)} of ${formatNumber(share.runs)}`}</span>
            </button>
          );
        })}
      </div>
      <div className={classes.panelNotes}>
        {foldButton}
        {values.some(({ base }) => base) && <span className={classes.baseLegend}>Base rate</span>}
        <span>
          {leader
            ? `${leader.share.hits} of the ${affectedCount} affected runs have ${nameValue(leader.value)}`
            : 'No value stands out'}
        </span>
      </div>
    </>
  );
}

export function LabelBreakdownPanel({ view }: { view: FleetFindingView }) {
  const { params, replace } = useUrlState();
  const breakdown = chooseBreakdown(view, params.breakdown);
  const keys = view.byLabel.map(({ key }) => key);
  const tools = keys.length > 1 && (
    <SegmentedControl
      size="xs"
      aria-label="Label"
      className={classes.labelKeys}
      data={keys}
      value={breakdown?.key}
      onChange={(key) => replace({ breakdown: key })}
    />
  );
  return (
    <Panel title="By label" hint={keys.length === 1 && keys[0]} tools={tools} padded>
      {breakdown ? (
        <LabelValues key={breakdown.key} breakdown={breakdown} affectedCount={view.runs.length} />
      ) : (
        <span className="dimmed">No label divides these runs into groups.</span>
      )}
      {view.omittedLabels.length > 0 && (
        <div className={classes.panelNotes}>Too many values to list: {formatList(view.omittedLabels)}</div>
      )}
    </Panel>
  );
}
