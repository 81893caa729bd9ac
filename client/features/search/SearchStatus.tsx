// The foot of the results: what failed, whether an answer is still to come, and what is searched.
import { VisuallyHidden } from '@mantine/core';
import { sumBy } from 'es-toolkit';
import { formatCount } from '../../../shared/format/values';
import { LinkButton } from '../../ui/buttons/LinkButton';
import classes from './search.module.css';
import type { Search } from './use-search';

function describeProgress({ groups, failures, isPending }: Search, hasText: boolean) {
  if (isPending) return 'Searching…';
  if (!hasText) return '';
  const total = sumBy(groups, (group) => group.total);
  // What a failed request would have found is not known.
  if (total === 0) return failures.length > 0 ? '' : 'Nothing matches.';
  return <VisuallyHidden>{formatCount(total, 'result')}</VisuallyHidden>;
}

export function SearchStatus({ search, hasText }: { search: Search; hasText: boolean }) {
  const { failures, scope, retry } = search;
  return (
    <div className={classes.status}>
      {failures.length > 0 && (
        <div role="alert" className="critical">
          {failures.join(' ')} <LinkButton onClick={retry}>Try again</LinkButton>
        </div>
      )}
      <output>{describeProgress(search, hasText)}</output> {scope}
    </div>
  );
}
