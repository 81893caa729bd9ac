import { formatZoom } from '../../../shared/charts/time-axis';
import { formatCount } from '../../../shared/format/values';
import { useCluster } from '../../lib/cluster-context';
import { LinkButton } from '../../ui/buttons/LinkButton';

type Props = { hidden: number; noun: string; plural?: string };

/** Says how many of a table's rows lie outside the visible time, with a button that brings them back. */
export function ZoomNotice({ hidden, noun, plural }: Props) {
  const { overview, url } = useCluster();
  if (hidden <= 0) return null;
  const count = formatCount(hidden, noun, plural);
  // Even without a zoom, the axis may begin later than the window.
  const startsLate = overview.window && overview.focus && overview.window.from < overview.focus.from;
  const showAll = (): void =>
    url.push({ zoom: overview.window && startsLate && !url.params.zoom ? formatZoom(overview.window) : undefined });
  return (
    <span data-zoom-notice>
      {url.params.zoom ? `The zoom hides ${count}.` : `The time shown leaves out ${count}.`}{' '}
      <LinkButton onClick={showAll}>{url.params.zoom ? 'Reset the zoom' : 'Show all times'}</LinkButton>
    </span>
  );
}
