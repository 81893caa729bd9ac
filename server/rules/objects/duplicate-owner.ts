import { maxBy } from 'es-toolkit';
import { isFromObject, type OwnerReference } from '../../../shared/domain/facts';
import type { Evidence } from '../../../shared/domain/model';
import { unfoldSaves } from '../../../shared/domain/repeated-saves';
import { nameObject } from '../../../shared/format/incident-text';
import { groupBy } from '../../../shared/lib/lists';
import { citeSnapshot } from '../common/citations';
import { labelRepeats } from '../common/labelled-facts';
import { lastSeenAt, type Snapshot } from '../common/latest-snapshots';
import { ocGet } from '../common/oc-commands';
import { defineRule, type DraftFinding } from '../rule';

/** All the `ownerReferences` that name the object's most often named owner. */
const findDuplicates = ({ owners = [] }: Snapshot): OwnerReference[] =>
  maxBy([...groupBy(owners, ({ uid, object }) => uid || object).values()], ({ length }) => length) ?? [];

function describeTrend(snapshotCount: number, firstCount: number, lastCount: number) {
  if (snapshotCount === 1)
    return { sentence: 'One look cannot tell whether that grows', value: 'Not known', note: 'only one snapshot' };
  return firstCount < lastCount
    ? { sentence: `That grew from ${firstCount}`, value: 'Growing', note: `from ${firstCount}` }
    : {
        sentence: `That did not grow over ${snapshotCount} looks`,
        value: 'Not growing',
        note: `over ${snapshotCount} snapshots`,
      };
}

export const duplicateOwner = defineRule({
  kind: 'duplicate-owner',
  explanation: 'An object lists one owner several times: a controller adds its reference without checking for it.',
  signal: 'objects',
  thresholds: {},
  judge: (context) =>
    [...context.snapshots].flatMap(([object, allSnapshots]): DraftFinding | [] => {
      // Tables and `oc describe` do not show owner references.
      const folded = allSnapshots.filter(isFromObject);
      const [first, last] = [folded[0], folded.at(-1)];
      const references = last ? findDuplicates(last) : [];
      const [owner] = references;
      if (!first || !last || !owner || references.length < 2) return [];
      const snapshots = unfoldSaves(folded);
      const subject = context.subjectName(object);
      const { sentence, ...trend } = describeTrend(snapshots.length, findDuplicates(first).length, references.length);
      const command = ocGet(object, '-o jsonpath={.metadata.ownerReferences}');
      const citeCount = (snapshot: Snapshot): Evidence =>
        citeSnapshot(snapshot, `${subject} has ${findDuplicates(snapshot).length} references to uid ${owner.uid}`);
      return {
        object,
        from: first.at ?? first.latest,
        to: lastSeenAt(last),
        count: references.length,
        title: `${nameObject(object)} lists one owner ${references.length} times`,
        summary: `${subject} lists its owner ${context.subjectName(owner.object)} ${references.length} times. ${sentence}.`,
        facts: [
          { label: 'Owner', value: context.subjectName(owner.object) },
          labelRepeats('Listed', references.length, null),
          { label: 'Trend', ...trend },
        ],
        nextStep: { advice: "Report it against the owner's controller, and watch the count", command },
        evidence: snapshots.map(citeCount),
      };
    }),
});
