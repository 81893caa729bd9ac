import { compact } from 'es-toolkit';
import type { ListingFact, WithSource } from '../../../shared/domain/facts';
import { parseObjectKey } from '../../../shared/domain/object-keys';
import { nameObject } from '../../../shared/format/incident-text';
import { groupBy } from '../../../shared/lib/lists';
import { cite, citeSnapshot } from '../common/citations';
import { lastSeenAt, latestSnapshots, type Snapshot } from '../common/latest-snapshots';
import { ocGet } from '../common/oc-commands';
import { defineRule, type DraftFinding, type RuleContext } from '../rule';

const MAX_QUOTED_NAMES = 30;

/** A listing holds the names of all objects of one resource in one namespace, as `oc get` gives them. */
type Listing = WithSource<ListingFact>;

const listingKey = ({ resource, namespace }: { resource: string; namespace: string }): string =>
  `${resource}/${namespace}`;

function judgeObject(context: RuleContext, snapshot: Snapshot, listings: Map<string, Listing[]>): DraftFinding | null {
  const { object, olmOwner, owners = [] } = snapshot;
  for (const ownerKey of compact([olmOwner, ...owners.map((reference) => reference.object)])) {
    const owner = parseObjectKey(ownerKey);
    const ownerListings = listings.get(listingKey(owner)) ?? [];
    const [listing] = ownerListings;
    if (!listing || ownerListings.some(({ names }) => names.includes(owner.name))) continue;
    const subject = context.subjectName(object);
    const listed = `${owner.resource} in ${owner.namespace}: ${listing.names.slice(0, MAX_QUOTED_NAMES).join(', ')}`;
    const advice = 'Make sure that the owner is gone before you remove anything';
    return {
      object,
      confidence: 'likely',
      from: null,
      to: lastSeenAt(snapshot),
      title: `${nameObject(object)} has lost its owner`,
      summary: `${subject} is left over from ${context.subjectName(ownerKey)}, which the listing of its namespace lacks.`,
      facts: [{ label: 'Owner', value: context.subjectName(ownerKey), note: 'not in the listing of its namespace' }],
      nextStep: { advice, command: ocGet(ownerKey, '-o name') },
      evidence: [citeSnapshot(snapshot, `${subject} is owned by ${owner.name}`), cite(listing, null, listed)],
    };
  }
  return null;
}

export const staleOwner = defineRule({
  kind: 'stale-owner',
  explanation: 'An object names an owner that a complete listing lacks, so nothing will update or remove it.',
  signal: 'objects',
  severity: 'info',
  thresholds: {},
  judge(context) {
    const listings = groupBy(context.listings, listingKey);
    return latestSnapshots(context).flatMap((snapshot) => judgeObject(context, snapshot, listings) ?? []);
  },
});
