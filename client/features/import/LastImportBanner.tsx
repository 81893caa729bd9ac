import { useEffect } from 'react';
import { useCluster } from '../../lib/cluster-context';
import { ImportSummary } from './ImportSummary';
import { useLastImport } from './last-import';

/** Says what was just imported into this cluster, until the user dismisses it or leaves the cluster's pages. */
export function LastImportBanner() {
  const { cluster } = useCluster();
  const { lastImport, setLastImport } = useLastImport();
  useEffect(() => () => setLastImport(null), [cluster, setLastImport]);
  if (lastImport?.cluster !== cluster) return null;
  return <ImportSummary result={lastImport.result} onDismiss={() => setLastImport(null)} />;
}
