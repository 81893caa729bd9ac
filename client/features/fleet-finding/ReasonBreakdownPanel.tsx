// How many of the affected runs give each reason. Choosing one shows its message, and narrows the list of runs.
import type { FleetFindingView } from '../../../shared/api/fleet-finding-responses';
import { formatPercent } from '../../../shared/format/report-text';
import { formatCount, formatNumber } from '../../../shared/format/values';
import { useUrlState } from '../../lib/url-state';
import { QuotedMessage } from '../../ui/QuotedMessage';
import { Panel } from '../../ui/layout/Panel';
import classes from './fleet-finding.module.css';
import { NO_REASON } from './run-filters';
import { useFoldedList } from './use-folded-list';

const MAX_REASONS = 3;

export function ReasonBreakdownPanel({ view: { byReason, runs, summary } }: { view: FleetFindingView }) {
  const { params, push } = useUrlState();
  const counts = byReason.map((count) => ({ ...count, reason: count.reason || NO_REASON }));
  const { shown, foldButton } = useFoldedList(counts, MAX_REASONS);
  const open = shown.find(({ reason }) => reason === params.reason) ?? shown[0];
  const hasReasons = byReason.some(({ reason, message }) => reason || message);
  const hasSeveralInOneRun = byReason.some(({ runs: count, soleRuns }) => soleRuns < count);
  return (
    <Panel title="By reason" hint={hasReasons && `of ${formatCount(runs.length, 'affected run')}`} padded>
      {!hasReasons && <span className="dimmed">No run gives a reason.</span>}
      {hasReasons &&
        shown.map((count) => {
          const { reason, message } = count;
          return (
            <div key={reason} className={classes.reason}>
              <button
                type="button"
                className={classes.choice}
                data-marked={count === open || undefined}
                aria-pressed={params.reason === reason}
                onClick={() => push({ reason: params.reason === reason ? undefined : reason })}
              >
                <span className={`message ${classes.choiceName}`}>{reason}</span>
                <strong>{formatNumber(count.runs)}</strong>
                <span className="dimmed">{formatPercent(count.runs / runs.length)}</span>
                <span className={classes.bar}>
                  <span style={{ width: `${(100 * count.runs) / runs.length}%` }} />
                </span>
              </button>
              {count === open && message && <QuotedMessage text={message} />}
            </div>
          );
        })}
      {byReason.every(({ message }) => !message) && <span className="message">In the latest run: {summary}</span>}
      {(foldButton ?? hasSeveralInOneRun) && (
        <div className={classes.panelNotes}>
          {foldButton}
          {hasSeveralInOneRun && <span>A run with several reasons counts under each</span>}
        </div>
      )}
    </Panel>
  );
}
