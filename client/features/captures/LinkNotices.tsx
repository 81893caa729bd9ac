import { compact } from 'es-toolkit';
import { INCIDENT_GONE } from '../../../shared/format/report-text';
import { useCluster } from '../../lib/cluster-context';
import { offlineData } from '../../lib/environment';
import { ALL_CURRENT_DATA } from '../../lib/url-state';
import { Banner } from '../../ui/Banner';
import { CompactButton } from '../../ui/buttons/CompactButton';
import { usePageResults } from '../import/use-imports';
import { NEWER_DATA, UNKNOWN_REVISION, describeRemoved } from './link-changes';

const FINDING_GONE = 'The linked finding is not in this data or window.';

/** Says what has changed since the page's link was made, and whether the finding or incident that it names is gone. */
export function LinkNotices() {
  const { overview, url, selectedFinding, selectedIncident } = useCluster();
  const { hasNewerData, removed, isUnknownRevision } = overview.changes;
  // The previous response stays on the screen while the current data loads, but its changes no longer apply.
  const hasRevision = Boolean(url.window.revision);
  const isNewerOffered = hasRevision && hasNewerData;
  const isOfferedByImport = usePageResults().length > 0;
  const isNarrowed = !offlineData && Object.values(url.window).some(Boolean);
  const offer = (
    <CompactButton my={-2} onClick={() => url.push(ALL_CURRENT_DATA)}>
      Show all current data
    </CompactButton>
  );
  const isFindingGone = Boolean(url.params.finding && !selectedFinding);
  const isIncidentGone = Boolean(url.params.incident && !selectedIncident);
  const forgetGone = (): void =>
    void url.replace({
      ...(isFindingGone && { finding: undefined, evidence: undefined }),
      ...(isIncidentGone && { incident: undefined }),
    });
  return (
    <>
      {hasRevision && isUnknownRevision && (
        <Banner level="warning" component="output">
          {UNKNOWN_REVISION}
        </Banner>
      )}
      {hasRevision && removed.length > 0 && (
        <Banner level="warning" component="output">
          {describeRemoved(removed)}
        </Banner>
      )}
      {isNewerOffered && !isOfferedByImport && (
        <Banner level="info" component="output" action={offer}>
          {NEWER_DATA}
        </Banner>
      )}
      {(isFindingGone || isIncidentGone) && (
        <Banner
          level="warning"
          component="output"
          action={isNarrowed && !isNewerOffered && offer}
          onDismiss={forgetGone}
        >
          {compact([isIncidentGone && INCIDENT_GONE, isFindingGone && FINDING_GONE]).join(' ')}
        </Banner>
      )}
    </>
  );
}
