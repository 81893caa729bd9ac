// The results of a search in their groups. The focus stays in the field, which says which option is the active one.
import type { MouseEvent } from 'react';
import { formatCount, formatNumber } from '../../../shared/format/values';
import { groupBy } from '../../../shared/lib/lists';
import type { TextSearch } from '../../../shared/lib/text-search';
import { LevelIcon } from '../../ui/LevelIcon';
import { MarkedText } from '../../ui/MarkedText';
import { Timestamp } from '../../ui/Timestamp';
import type { ResultGroup, SearchResult } from './result-groups';
import type { SearchOption } from './search-options';
import classes from './search.module.css';

export const RESULT_LIST_ID = 'search-results';

function ResultContent({ result, search }: { result: SearchResult; search: TextSearch }) {
  const { name, detail, text, isQuote, level, time, cluster } = result;
  return (
    <>
      <span className={classes.heading}>
        {level && <LevelIcon level={level} size={14} />}
        {name && (
          <strong>
            <MarkedText search={search} text={name} />
          </strong>
        )}{' '}
        {detail && (
          <span className={classes.detail}>
            <MarkedText search={search} text={detail} />
          </span>
        )}{' '}
        <span className={classes.place}>
          {cluster && <span>in {cluster}</span>}{' '}
          {time && (
            <span>
              {time.isRepeated && 'last: '}
              <Timestamp at={time.from} precision={time.precision} />
            </span>
          )}
        </span>
      </span>{' '}
      {text && (
        <span className={isQuote ? classes.quote : undefined}>
          <MarkedText search={search} text={text} />
        </span>
      )}
    </>
  );
}

function describeCount({ total, isLowerBound }: ResultGroup, shown: number): string {
  if (shown === total && !isLowerBound) return formatNumber(total);
  return `${shown} of ${isLowerBound ? 'at least ' : ''}${formatNumber(total)}`;
}

/** A click with one of these keys opens a link in another tab or window. */
const hasModifier = (event: MouseEvent): boolean => event.ctrlKey || event.metaKey || event.shiftKey;

interface Props {
  options: SearchOption[];
  active: SearchOption | undefined;
  onChoose: (option: SearchOption) => void;
}

export function ResultList({ options, active, onChoose }: Props) {
  const renderOption = (option: SearchOption, index: number) => {
    const { id, group, result } = option;
    const choose = (event: MouseEvent): void => {
      if (result && hasModifier(event)) return;
      event.preventDefault();
      // The second click of a double click would open the result that the first has just unfolded.
      if (event.detail <= 1) onChoose(option);
    };
    return (
      <a
        key={id}
        id={id}
        role="option"
        aria-selected={option === active}
        tabIndex={-1}
        href={result?.href}
        onClick={choose}
        className={classes.option}
      >
        {result ? (
          <ResultContent result={result} search={group.search} />
        ) : (
          `Show ${formatNumber(group.matches.length - index)} more`
        )}
      </a>
    );
  };
  const renderGroup = ([group, own]: [ResultGroup, SearchOption[]]) => {
    const { title, matches, total, isLowerBound } = group;
    const shown = own.filter(({ result }) => result).length;
    const unlisted = shown === matches.length ? total - shown : 0;
    return (
      <div key={title} role="group" aria-labelledby={`search-${title}`}>
        <div id={`search-${title}`} role="presentation" className={classes.title}>
          {title} {total > 0 && <span>{describeCount(group, shown)}</span>}
        </div>
        {own.map(renderOption)}
        {unlisted > 0 && (
          <div role="presentation" className={classes.note}>
            {isLowerBound && 'At least '}
            {formatCount(unlisted, 'more matches', 'more match')}. Add a word to narrow the search.
          </div>
        )}
      </div>
    );
  };
  return (
    <div id={RESULT_LIST_ID} role="listbox" aria-label="Search results" className={classes.list}>
      {[...groupBy(options, ({ group }) => group)].map(renderGroup)}
    </div>
  );
}
