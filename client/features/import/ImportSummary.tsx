import type { ImportResult } from '../../../shared/api/import-responses';
import { formatAdded } from '../../../shared/format/capture-text';
import { formatList } from '../../../shared/format/values';
import { clusterPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import { Banner } from '../../ui/Banner';

function describeAdded({ added, captures }: Pick<ImportResult['clusters'][number], 'added' | 'captures'>): string {
  if (captures.length === 0) return formatAdded(added);
  return `${formatAdded(added)}, as the ${captures.length === 1 ? 'capture' : 'captures'} ${formatList(captures)}`;
}

type Props = { result: ImportResult; onOpenCluster?: () => void; onDismiss?: () => void };

/** Says what an import added. If it was stored in other clusters than the one that was named, it links to each. */
export function ImportSummary({ result: { added, clusters, notice }, onOpenCluster, onDismiss }: Props) {
  const captures = clusters.flatMap((cluster) => cluster.captures);
  const isNew = added.writes + added.facts > 0;
  const summary = isNew ? `The import ${describeAdded({ added, captures })}.` : `The import had ${formatAdded(added)}.`;
  return (
    <Banner level={notice ? 'warning' : 'info'} component="output" data-import-summary onDismiss={onDismiss}>
      {notice ?? summary}
      {notice &&
        clusters.map((cluster) => (
          <div key={cluster.name} style={{ marginTop: 4 }}>
            <AppLink href={clusterPath(cluster.name)} onClick={onOpenCluster}>
              <strong>{cluster.name}</strong>
            </AppLink>
            : {describeAdded(cluster)}.
          </div>
        ))}
    </Banner>
  );
}
