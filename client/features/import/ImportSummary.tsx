// Says what an import added, where, and what of it could not be read.
import type { PropsWithChildren } from 'react';
import type { ImportResult } from '../../../shared/api/import-responses';
import { formatAdded } from '../../../shared/format/capture-text';
import { listInputProblems } from '../../../shared/format/report-text';
import { formatList } from '../../../shared/format/values';
import { clusterPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import { Banner } from '../../ui/Banner';
import type { StoredStatus } from './import-status';
import classes from './import.module.css';

const TOO_LATE = 'It was too late to cancel: the data had been stored. ';

function describeAdded({ added, captures }: Pick<ImportResult['clusters'][number], 'added' | 'captures'>): string {
  if (captures.length === 0) return formatAdded(added);
  return `${formatAdded(added)}, as the ${captures.length === 1 ? 'capture' : 'captures'} ${formatList(captures)}`;
}

function describeResult({ added, clusters }: ImportResult): string {
  if (added.writes + added.facts === 0) return `The import had ${formatAdded(added)}.`;
  return `The import ${describeAdded({ added, captures: clusters.flatMap(({ captures }) => captures) })}.`;
}

function ProblemList({ problems, isOpen }: { problems: string[]; isOpen: boolean }) {
  return (
    <details open={isOpen} className={classes.problems}>
      <summary>Some of the input could not be read</summary>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- A long list must scroll by keyboard. */}
      <div tabIndex={0}>{problems.join('\n')}</div>
    </details>
  );
}

type Props = PropsWithChildren<StoredStatus> & {
  /** The names of the files. Without it, this is on the cluster's own page, and needs no link. */
  name?: string;
  onOpenCluster?: () => void;
  onDismiss: () => void;
};

export function ImportSummary({ result, wasCancelledTooLate, name, onOpenCluster, onDismiss, children }: Props) {
  const { clusters, notice, inputs } = result;
  const problems = listInputProblems(inputs);
  const needsAttention = notice || wasCancelledTooLate || problems.length > 0 || children;
  const openCluster = (): void => {
    // The page of a cluster reports an import only if it got all of the data.
    if (notice) onDismiss();
    onOpenCluster?.();
  };
  return (
    <Banner level={needsAttention ? 'warning' : 'info'} component="output" data-import-summary onDismiss={onDismiss}>
      {name && <strong className={classes.name}>{name}</strong>}
      {wasCancelledTooLate && TOO_LATE}
      {notice ?? describeResult(result)}
      {children}
      {problems.length > 0 && <ProblemList problems={problems} isOpen={Boolean(name)} />}
      {name &&
        clusters.map((cluster) => (
          <div key={cluster.name} className={classes.detail}>
            <AppLink href={clusterPath(cluster.name)} onClick={openCluster}>
              <strong>{notice ? cluster.name : `Open ${cluster.name}`}</strong>
            </AppLink>
            {notice && `: ${describeAdded(cluster)}.`}
          </div>
        ))}
    </Banner>
  );
}
