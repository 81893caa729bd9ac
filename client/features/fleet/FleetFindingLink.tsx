import type { Fleet } from '../../../shared/api/fleet-responses';
import { fleetFindingPath } from '../../lib/page-paths';
import { useUrlState } from '../../lib/url-state';
import { AppLink } from '../../ui/AppLink';
import { BugLink } from '../../ui/BugLink';

type Props = { finding: Pick<Fleet['findings'][number], 'kind' | 'subject' | 'object' | 'ended' | 'bug'> };

/** Names a finding in a table, and opens its page across the fleet with the current filters. */
export function FleetFindingLink({ finding }: Props) {
  const { kind, subject, ended, bug } = finding;
  const name = subject.replace(/^clusteroperator\//, '');
  return (
    <>
      <AppLink href={fleetFindingPath(finding, useUrlState().params)} aria-label={`${kind} ${name}`}>
        <strong>{kind}</strong>
      </AppLink>{' '}
      {ended && <span className="dimmed">for a while </span>}
      {bug && <BugLink bug={bug} label="known" />}
      <div className="dimmed message">{name}</div>
    </>
  );
}
