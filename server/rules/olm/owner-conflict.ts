import { parseObjectKey } from '../../../shared/domain/object-keys';
import { getCommand, rule, type Draft } from '../rule';
import { latestSnapshots, phaseText, seenAt, snapshotProof } from '../snapshots';

export const ownerConflict = rule({
  kind: 'owner-conflict',
  explanation: 'OLM will not install a CSV while an API that it provides is labelled as belonging to another CSV.',
  signal: 'objects',
  limits: {},
  judge(context) {
    const all = latestSnapshots(context);
    return all.flatMap((csv): Draft[] => {
      const phase = csv.phases?.at(-1);
      if (phase?.phase !== 'Failed' || phase.reason !== 'OwnerConflict') return [];
      const foreign = all.filter(({ olmOwner }) => olmOwner && olmOwner !== csv.object);
      // Without the CSV's spec, the message still says which kind of object it could not adopt.
      const fits = ({ object, olmOwner = '' }: (typeof all)[number]): boolean =>
        parseObjectKey(olmOwner).namespace === parseObjectKey(csv.object).namespace &&
        phase.message.toLowerCase().includes(parseObjectKey(object).plural.slice(0, -1));
      const held =
        foreign.find(({ object }) => csv.related?.includes(object)) ?? (csv.related ? undefined : foreign.find(fits));
      const owner = parseObjectKey(held?.olmOwner ?? '').name;
      const cause = held
        ? `: the olm.owner label of ${context.subject(held.object)} still names ${owner}`
        : `${phase.message && `: ${phase.message}`}. The data does not hold the object in dispute`;
      return [
        {
          object: csv.object,
          from: phase.at,
          to: seenAt(context, csv),
          reasons: [phase.reason],
          summary: `CSV ${parseObjectKey(csv.object).name} is Failed with OwnerConflict${cause}.`,
          nextStep: held
            ? `Check whether ${owner} still exists; if not, the label is stale: ${getCommand(held.olmOwner ?? '')}`
            : 'Find who owns its APIs: oc get apiservice,crd -L olm.owner',
          proofs: [
            snapshotProof(csv, `${context.subject(csv.object)} is in ${phaseText(phase)}`),
            ...(held ? [snapshotProof(held, `${context.subject(held.object)} has olm.owner=${owner}`)] : []),
          ],
        },
      ];
    });
  },
});
