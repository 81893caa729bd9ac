// The rounds of a fight between two writers, and how bodies prove them.
import type { FieldChange } from '../../../shared/domain/body-shapes';
import type { Write } from '../../../shared/domain/facts';
import { writerKey } from '../../../shared/domain/writers';
import { groupBy } from '../../../shared/lib/lists';

export interface Round {
  strike: Write;
  answer: Write;
}

export const delayOf = ({ strike, answer }: Round): number => answer.at - strike.at;

export interface Flip {
  field: string;
  /** The value that the striker sets, and the one that the answerer restores. */
  values: [string, string];
  rounds: Round[];
}

/** The fields that `answerer` puts back each time that `striker` changes them. */
export function undoneFields(changes: readonly FieldChange[], striker: string, answerer: string): Flip[] {
  return [...groupBy(changes, ({ field }) => field)].flatMap(([field, some]): Flip[] => {
    const pairs = some.flatMap((first, index) => {
      const [second, third] = [some[index + 1], some[index + 2]];
      if (!second || writerKey(first.write) !== striker || writerKey(second.write) !== answerer) return [];
      // Nothing shows the value before the first body; there, the third change tells.
      const undone = first.before === undefined ? third?.after === first.after : second.after === first.before;
      return undone ? [{ first, second }] : [];
    });
    // A window that ends early must not show values from after its end.
    const [opening] = pairs;
    return opening
      ? [
          {
            field,
            values: [opening.first.after, opening.second.after],
            rounds: pairs.map(({ first, second }) => ({ strike: first.write, answer: second.write })),
          },
        ]
      : [];
  });
}

/** Whether both keep changing one field. A lost line lays one writer's change at the other's door, but only now and then. */
export function shareField(changes: readonly FieldChange[], pair: readonly string[], least: number): boolean {
  return [...groupBy(changes, ({ field }) => field).values()].some((some) =>
    pair.every(
      (writer) => some.filter(({ write }) => writerKey(write) === writer).length >= Math.max(least, some.length / 4),
    ),
  );
}
