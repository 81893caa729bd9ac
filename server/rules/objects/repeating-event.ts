import { maxBy, uniq } from 'es-toolkit';
import { parseObjectKey } from '../../../shared/domain/object-keys';
import { truncate } from '../../../shared/format/words';
import { groupBy } from '../../../shared/lib/lists';
import { quoted, rule, type Draft } from '../rule';

export const repeatingEvent = rule({
  kind: 'repeating-event',
  explanation: 'One event keeps coming: whatever reports it is not getting anywhere.',
  signal: 'notes',
  limits: { times: 20 },
  judge: (context, limits) =>
    [
      ...groupBy(
        context.notes.filter(({ topic, count }) => topic === 'event' && count > limits.times),
        ({ object }) => object,
      ),
    ].flatMap(([object, notes]): Draft[] => {
      const worst = maxBy(notes, ({ count }) => count);
      if (!worst) return [];
      return [
        {
          object,
          severity: 'info',
          from: worst.first ?? worst.at,
          to: worst.at,
          count: worst.count,
          reasons: uniq(notes.map(({ reason }) => reason).filter(Boolean)),
          summary: `${context.subject(object)} had the event ${worst.reason} ${worst.count} times: ${truncate(worst.message.split('\n', 1)[0] ?? '', 140)}`,
          nextStep: `See whether it goes on: oc get events -A --field-selector ${quoted(`involvedObject.name=${parseObjectKey(object).name}`)}`,
          proofs: notes.map(({ at, path, line, reason, message, count }) => ({
            at,
            path,
            line,
            text: `${reason} (${count} times): ${message}`,
          })),
        },
      ];
    }),
});
