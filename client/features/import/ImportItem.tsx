// One import: its meter while it runs, and then what became of it.
import { Button, Progress } from '@mantine/core';
import { upperFirst } from 'es-toolkit';
import { formatCount, formatNumber } from '../../../shared/format/values';
import { Banner } from '../../ui/Banner';
import { CompactButton } from '../../ui/buttons/CompactButton';
import { ImportSummary } from './ImportSummary';
import type { Import } from './import-list';
import { canCancel, isRunning, type RunningStatus } from './import-status';
import classes from './import.module.css';
import { useImportList } from './use-imports';

const BYTES_PER_MB = 1e6;

function describeProgress(status: RunningStatus): { text: string; percent?: number } {
  if (status.state === 'asking') return { text: 'Asking the server what became of it…' };
  if (status.state === 'listing') return { text: `Listing… ${formatCount(status.filesFound, 'file')} so far` };
  const { step, done, total } = status.progress;
  if (total === 0) return { text: `${upperFirst(step)}…` };
  const percent = Math.min(100, Math.floor((100 * done) / total));
  return { text: `${upperFirst(step)} ${percent}% of ${formatNumber(Math.ceil(total / BYTES_PER_MB))} MB`, percent };
}

function ImportMeter({ name, status, cancel }: Import<RunningStatus>) {
  const { text, percent } = describeProgress(status);
  return (
    <div className={classes.meter} data-import-meter>
      <div>
        <div className="truncate" title={name}>
          <strong>{name}</strong>
        </div>
        <div className={classes.hint}>{text}</div>
      </div>
      <Button onClick={cancel} disabled={!canCancel(status)} aria-label={`Cancel the import of ${name}`}>
        Cancel
      </Button>
      <Progress
        value={percent ?? 100}
        animated={percent === undefined}
        size="sm"
        color="var(--link)"
        aria-label={`Import of ${name}`}
      />
    </div>
  );
}

/** `onOpenCluster` is called when the user follows a link to a cluster that got the data. */
export function ImportItem({ item, onOpenCluster }: { item: Import; onOpenCluster?: () => void }) {
  const list = useImportList();
  const { name, status } = item;
  const dismiss = (): void => list.dismiss([item]);
  if (isRunning(status)) return <ImportMeter {...item} status={status} />;
  if (status.state === 'stored')
    return <ImportSummary {...status} name={name} onDismiss={dismiss} onOpenCluster={onOpenCluster} />;
  const level = ({ cancelled: 'info', failed: 'critical', unknown: 'warning' } as const)[status.state];
  return (
    <Banner level={level} role="alert" onDismiss={dismiss}>
      <strong className={classes.name}>{name}</strong>
      {status.state === 'cancelled' ? 'Cancelled. Nothing was stored.' : status.message}
      {status.state === 'unknown' && status.askAgain && (
        <CompactButton display="block" mt={6} onClick={() => list.askAgain(item)}>
          Ask again
        </CompactButton>
      )}
    </Banner>
  );
}
