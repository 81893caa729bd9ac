import { CLUSTER_SERVICE_VERSIONS, parseObjectKey } from '../../../shared/domain/object-keys';
import { citeSnapshot } from '../common/citations';
import { lastSeenAt, latestSnapshots, type Snapshot } from '../common/latest-snapshots';
import { ocGet } from '../common/oc-commands';
import { defineRule, type DraftFinding, type RuleContext } from '../rule';
import { draftCsvPhase, listPresentCsvs } from './csv-phase';

/** An object whose `olm.owner` labels name a CSV. */
type OwnedObject = Snapshot & { olmOwner: string };

/** The object that the CSV wants to own, and that is labelled as another CSV's. */
function findDisputedObject(csv: Snapshot, message: string, snapshots: readonly Snapshot[]): OwnedObject | undefined {
  const ownedByOthers = snapshots.filter(
    (snapshot): snapshot is OwnedObject => Boolean(snapshot.olmOwner) && snapshot.olmOwner !== csv.object,
  );
  if (csv.related) return ownedByOthers.find(({ object }) => csv.related?.includes(object));
  // Without the CSV's spec, its message still names the kind of object that it could not adopt.
  return ownedByOthers.find(({ object, olmOwner }) => {
    const singular = parseObjectKey(object).plural.slice(0, -1);
    const hasSameNamespace = parseObjectKey(olmOwner).namespace === parseObjectKey(csv.object).namespace;
    return hasSameNamespace && message.toLowerCase().includes(singular);
  });
}

/** Labels that were pasted without their object may be those of the one in dispute, but nothing says so. */
function findDetachedLabels(csv: Snapshot, snapshots: readonly Snapshot[]): OwnedObject | undefined {
  const { namespace } = parseObjectKey(csv.object);
  return snapshots
    .filter((snapshot): snapshot is OwnedObject => !parseObjectKey(snapshot.object).name && Boolean(snapshot.olmOwner))
    .find(({ olmOwner }) => olmOwner !== csv.object && parseObjectKey(olmOwner).namespace === namespace);
}

function judgeCsv(context: RuleContext, csv: Snapshot, snapshots: readonly Snapshot[]): DraftFinding | null {
  const phase = csv.phases?.at(-1);
  if (phase?.phase !== 'Failed' || phase.reason !== 'OwnerConflict') return null;
  const { evidence, ...phaseDraft } = draftCsvPhase(context, csv, phase, phase.at);
  const draft = { ...phaseDraft, to: lastSeenAt(csv), title: `${phaseDraft.title} with OwnerConflict` };
  const failure = `CSV ${parseObjectKey(csv.object).name} is Failed with OwnerConflict`;

  const disputed = findDisputedObject(csv, phase.message, snapshots);
  if (!disputed) {
    const labels = findDetachedLabels(csv, snapshots);
    const label = labels && `olm.owner=${parseObjectKey(labels.olmOwner).name}`;
    const clue = label && `labels that it shows without their object have ${label}`;
    const summary = `${failure}${phase.message && `: ${phase.message}`}. The data does not hold the object in dispute${clue ? `, but ${clue}` : ''}.`;
    const nextStep = { advice: 'Find who owns its APIs', command: { text: 'oc get apiservice,crd -L olm.owner' } };
    return {
      ...draft,
      summary,
      facts: [{ label: 'In dispute', value: 'Not in the data', note: clue }, ...draft.facts],
      nextStep,
      evidence: labels ? [...evidence, citeSnapshot(labels, `An object has ${label}`)] : evidence,
    };
  }
  const disputedName = context.subjectName(disputed.object);
  const owner = parseObjectKey(disputed.olmOwner).name;
  const advice = `Check whether ${owner} still exists; if not, the label is stale`;
  return {
    ...draft,
    summary: `${failure}: the olm.owner label of ${disputedName} still names ${owner}.`,
    facts: [
      { label: 'In dispute', value: disputedName },
      { label: 'Other owner', value: owner, note: 'by its olm.owner label' },
      ...draft.facts,
    ],
    nextStep: { advice, command: ocGet(disputed.olmOwner) },
    evidence: [...evidence, citeSnapshot(disputed, `${disputedName} has olm.owner=${owner}`)],
  };
}

export const ownerConflict = defineRule({
  kind: 'owner-conflict',
  explanation: 'OLM will not install a CSV while an API that it provides is labelled as belonging to another CSV.',
  signal: 'objects',
  objectResources: [CLUSTER_SERVICE_VERSIONS],
  thresholds: {},
  judge(context) {
    const snapshots = latestSnapshots(context);
    return listPresentCsvs(context).flatMap((csv) => judgeCsv(context, csv, snapshots) ?? []);
  },
});
