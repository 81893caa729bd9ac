import { parseObjectKey } from '../../../shared/domain/object-keys';
import { groupBy } from '../../../shared/lib/lists';
import { getCommand, rule, type Draft } from '../rule';
import { latestSnapshots, seenAt, snapshotProof } from '../snapshots';

export const staleOwner = rule({
  kind: 'stale-owner',
  explanation: 'An object names an owner that a complete listing lacks, so nothing will update or remove it.',
  signal: 'objects',
  limits: {},
  judge(context) {
    const listings = groupBy(context.listings, ({ resource, namespace }) => `${resource}/${namespace}`);
    return latestSnapshots(context).flatMap((look): Draft[] => {
      for (const owner of [
        ...(look.olmOwner ? [look.olmOwner] : []),
        ...(look.owners ?? []).map(({ object }) => object),
      ]) {
        const { resource, namespace, name } = parseObjectKey(owner);
        const relevant = listings.get(`${resource}/${namespace}`) ?? [];
        const [listing] = relevant;
        if (!listing || relevant.some(({ names }) => names.includes(name))) continue;
        return [
          {
            object: look.object,
            severity: 'info',
            confidence: 'likely',
            from: null,
            to: seenAt(context, look),
            summary: `${context.subject(look.object)} is left over from ${context.subject(owner)}, which the listing of its namespace lacks.`,
            nextStep: `Make sure that the owner is gone before you remove anything: ${getCommand(owner, '-o name')}`,
            proofs: [
              snapshotProof(look, `${context.subject(look.object)} is owned by ${name}`),
              {
                at: null,
                path: listing.path,
                line: listing.line,
                text: `${resource} in ${namespace}: ${listing.names.slice(0, 30).join(', ')}`,
              },
            ],
          },
        ];
      }
      return [];
    });
  },
});
