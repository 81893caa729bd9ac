// Says under a table where all the other writes of the window are, so that the table adds up to the cluster's total.
import { compact } from 'es-toolkit';
import { GROUPINGS } from '../../../shared/api/routes';
import { formatCount, formatNumber } from '../../../shared/format/values';
import { useUrlState, type PageParams } from '../../lib/url-state';
import { LinkButton } from '../../ui/buttons/LinkButton';

const NO_FILTERS: PageParams = Object.fromEntries(GROUPINGS.map((name) => [name, undefined]));

interface Props {
  /** What is counted, in the singular. */
  noun: string;
  inTable: number;
  inOtherGroups?: number;
  hiddenHeartbeats: number;
  filteredOut: number;
  /** All writes of the window, if the table may be about only a part of its time. */
  inWindow?: number;
}

type Part = { count: number; text: string; action?: { text: string; change: PageParams } };

export function WriteAccount({ noun, inTable, inOtherGroups = 0, hiddenHeartbeats, filteredOut, inWindow = 0 }: Props) {
  const url = useUrlState();
  const inVisibleTime = inTable + inOtherGroups + hiddenHeartbeats + filteredOut;
  const allParts: Part[] = [
    { count: inOtherGroups, text: 'in further groups, which a filter can show' },
    {
      count: hiddenHeartbeats,
      text: hiddenHeartbeats === 1 ? 'hidden heartbeat' : 'hidden heartbeats',
      action: { text: 'Show heartbeats', change: { heartbeats: 'true' } },
    },
    { count: filteredOut, text: 'filtered out', action: { text: 'Clear filters', change: NO_FILTERS } },
    { count: inWindow - inVisibleTime, text: 'at other times' },
  ];
  const parts = allParts.filter(({ count }) => count > 0);
  const total = formatCount(Math.max(inWindow, inVisibleTime), noun);
  if (parts.length === 0) return inTable > 0 && <span data-account>{total} in all</span>;
  const terms = parts.map(({ count, text }) => `${formatNumber(count)} ${text}`);
  return (
    <>
      <span data-account>
        {[`${formatNumber(inTable)} in this table`, ...terms].join(' + ')} = {total}
      </span>
      {compact(parts.map(({ action }) => action)).map(({ text, change }) => (
        <LinkButton key={text} onClick={() => url.push(change)}>
          {text}
        </LinkButton>
      ))}
    </>
  );
}
