import { isEqual, pick } from 'es-toolkit';
import { useLayoutEffect, useState } from 'react';
import { useApi } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { ALL_CURRENT_DATA } from '../../lib/url-state';
import { CompactButton } from '../../ui/buttons/CompactButton';
import { ImportSummary } from './ImportSummary';
import { describeHiddenData } from './hidden-data';
import type { Import } from './import-list';
import type { StoredStatus } from './import-status';
import classes from './import.module.css';
import { useImportList, usePageResults } from './use-imports';

const MAY_BE_HIDDEN = "This page's window or zoom may hide the new data.";

function PageResult({ item }: { item: Import<StoredStatus> }) {
  const list = useImportList();
  const { cluster, overview, url } = useCluster();
  const times = pick(url.params, ['from', 'to', 'last', 'zoom']);
  const [timesAtImport] = useState(times);
  // A user who chooses another window or zoom afterwards needs no warning about it.
  const isNarrowed = isEqual(times, timesAtImport) && Object.values(times).some(Boolean);
  const params = { ...(isNarrowed && times), revision: url.params.revision };
  const { data: allCaptures = [], isError } = useApi('captures', { cluster }, { enabled: isNarrowed });
  // An earlier capture may have the same name.
  const newCaptures = item.status.result.clusters
    .flatMap(({ captures }) => captures)
    .flatMap((name) => allCaptures.findLast((capture) => capture.name === name) ?? []);
  const hidden = describeHiddenData(newCaptures, overview, params) ?? (isNarrowed && isError && MAY_BE_HIDDEN);
  return (
    <ImportSummary {...item.status} onDismiss={() => list.dismiss([item])}>
      {hidden && (
        <div className={classes.detail}>
          <strong>{hidden}</strong>{' '}
          <CompactButton onClick={() => url.push(ALL_CURRENT_DATA)}>Show all current data</CompactButton>
        </div>
      )}
    </ImportSummary>
  );
}

/** Says what was just imported into this cluster, until the user dismisses it or leaves the cluster's pages. */
export function LastImportBanner() {
  const list = useImportList();
  const { name } = useCluster().overview.report.cluster;
  useLayoutEffect(() => list.openCluster(name), [list, name]);
  return usePageResults().map((item) => <PageResult key={item.id} item={item} />);
}
