// Finds the parts of an incident, and the incidents that an object is in.
import { parseObjectKey } from '../../../shared/domain/object-keys';
import type { Incident, BriefReport, Tie } from '../../../shared/domain/report';

export const STATUS_NOT_IN_DATA = 'Its own status is not in the data of this window.';

export const NO_FINDING = { finding: undefined, evidence: undefined };

export type IncidentMember = Incident['members'][number];

export const findStart = ({ members, start }: Incident): IncidentMember | undefined =>
  members.find(({ subject }) => subject === start);

/** Leaves the start's resource and namespace out of the title. The namespace is returned, to be shown under it. */
export function shortenTitle(incident: Incident): { title: string; namespace?: string } {
  const start = findStart(incident);
  const { namespace, name } = parseObjectKey(start?.object ?? '');
  if (!start || !namespace || !name) return { title: incident.title };
  return {
    title: incident.title.replace(start.subject, () => name).replace(`${namespace}/${name}`, () => name),
    namespace,
  };
}

/** What ties a member to those beneath it. A sibling of the start may have none, and is then tied from above. */
export function listOwnTies({ ties, start }: Incident, { subject }: IncidentMember): Tie[] {
  const downwards = ties.filter(({ from }) => from === subject);
  return downwards.length > 0 || subject === start ? downwards : ties.filter(({ to }) => to === subject);
}

export const listIncidentsOf = ({ incidents }: BriefReport, objects: string[]): Incident[] =>
  incidents.filter(({ members }) => members.some(({ object }) => objects.includes(object)));

/** Says what is wrong with an object that is in an incident, for a page that has no warning of its own to show. */
export function describeMembership(incidents: Incident[], object: string): string | undefined {
  const member = incidents.flatMap(({ members }) => members).find((candidate) => candidate.object === object);
  return member && `${member.title}. It has no finding of its own.`;
}
