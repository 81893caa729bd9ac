import { Banner } from '../../ui/Banner';
import { ShellCommand } from '../../ui/ShellCommand';

/** `cluster` is a valid name, or empty to name each cluster after its run. */
type Props = { urls: string[]; cluster: string };

/** The server fetches nothing, so this gives the command that does. */
export function ProwUrlNotice({ urls, cluster }: Props) {
  const flags = [...(cluster ? ['--cluster', cluster] : []), '--server', location.origin];
  return (
    <Banner level="info" component="output">
      Only the command line fetches a Prow job. Run this to add it here:
      <ShellCommand>{['flapscope import', ...urls, ...flags].join(' ')}</ShellCommand>
    </Banner>
  );
}
