import { maxBy } from 'es-toolkit';
import { parseObjectKey } from '../../../shared/domain/object-keys';
import { nameObject } from '../../../shared/format/incident-text';
import { formatCount, truncate } from '../../../shared/format/values';
import { groupBy } from '../../../shared/lib/lists';
import { cite, distinctReasons } from '../common/citations';
import { shellQuote } from '../common/oc-commands';
import { defineRule, type DraftFinding } from '../rule';

const MAX_QUOTED_LENGTH = 140;

export const repeatingEvent = defineRule({
  kind: 'repeating-event',
  explanation: 'One event keeps coming: whatever reports it is not getting anywhere.',
  signal: 'notes',
  severity: 'info',
  thresholds: { times: 20 },
  judge(context, { times }) {
    const repeated = context.notes.filter(({ topic, count }) => topic === 'event' && count > times);
    return [...groupBy(repeated, ({ object }) => object)].flatMap(([object, events]): DraftFinding | [] => {
      const worst = maxBy(events, ({ count }) => count);
      if (!worst) return [];
      const message = truncate(worst.message.split('\n', 1)[0] ?? '', MAX_QUOTED_LENGTH);
      const selector = shellQuote(`involvedObject.name=${parseObjectKey(object).name}`);
      return {
        object,
        from: worst.first ?? worst.at,
        to: worst.at,
        count: worst.count,
        reasons: distinctReasons(events),
        title: `${nameObject(object)} keeps having the event ${worst.reason}`,
        summary: `${context.subjectName(object)} had the event ${worst.reason} ${worst.count} times: ${message}`,
        facts: [
          { label: 'Event', value: worst.reason || 'No reason given', note: formatCount(worst.count, 'time') },
          message !== '' && { label: 'Message', value: message },
        ],
        nextStep: {
          advice: 'See whether it goes on',
          command: { text: `oc get events -A --field-selector ${selector}` },
        },
        evidence: events.map((event) =>
          cite(event, event.at, `${event.reason} (${event.count} times): ${event.message}`),
        ),
      };
    });
  },
});
