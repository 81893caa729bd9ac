import { parseTime } from '../../../shared/lib/time';
import { useUrlState } from '../../lib/url-state';
import { Timestamp } from '../../ui/Timestamp';
import { LinkButton } from '../../ui/buttons/LinkButton';

/** Says that the URL leaves out later runs, if it does. */
export function FrozenNotice() {
  const url = useUrlState();
  if (!url.params.to) return null;
  return (
    <>
      Frozen at runs that ended by <Timestamp at={parseTime(url.params.to)} />.{' '}
      <LinkButton onClick={() => url.push({ to: undefined })}>Show all</LinkButton>
    </>
  );
}
