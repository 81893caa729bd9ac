import { maxBy } from 'es-toolkit';
import type { OwnerReference } from '../../../shared/domain/facts';
import { groupBy } from '../../../shared/lib/lists';
import { getCommand, rule, type Draft } from '../rule';
import { seenAt, snapshotProof, type Snapshot } from '../snapshots';

const mostRepeated = ({ owners = [] }: Snapshot): OwnerReference[] =>
  maxBy([...groupBy(owners, ({ uid, object }) => uid || object).values()], ({ length }) => length) ?? [];

export const duplicateOwner = rule({
  kind: 'duplicate-owner',
  explanation: 'An object lists one owner several times: a controller adds its reference without checking for it.',
  signal: 'objects',
  limits: {},
  judge: (context) =>
    [...context.snapshots].flatMap(([object, all]): Draft[] => {
      const looks = all.filter(({ via }) => via !== 'text');
      const [first, last] = [looks[0], looks.at(-1)];
      const repeated = last ? mostRepeated(last) : [];
      if (!first || !last || !repeated[0] || repeated.length < 2) return [];
      const earlier = mostRepeated(first).length;
      const trend =
        looks.length === 1
          ? 'One look cannot tell whether that grows'
          : earlier < repeated.length
            ? `That grew from ${earlier}`
            : `That did not grow over ${looks.length} looks`;
      return [
        {
          object,
          from: first.at ?? first.latest,
          to: seenAt(context, last),
          count: repeated.length,
          summary: `${context.subject(object)} lists its owner ${context.subject(repeated[0].object)} ${repeated.length} times. ${trend}.`,
          nextStep: `Report it against the owner's controller, and watch the count: ${getCommand(object, '-o jsonpath={.metadata.ownerReferences}')}`,
          proofs: looks.map((look) =>
            snapshotProof(
              look,
              `${context.subject(object)} has ${mostRepeated(look).length} references to uid ${repeated[0]?.uid}`,
            ),
          ),
        },
      ];
    }),
});
