import type { BoxProps } from '@mantine/core';
import type { Verdict } from '../../../shared/domain/report';
import { formatVerdict } from '../../../shared/format/report-text';
import { Banner } from '../../ui/Banner';

/** The one sentence that sums up a cluster's window. */
export function VerdictBanner({ verdict, ...rest }: BoxProps & { verdict: Verdict }) {
  const [levelName, headline] = formatVerdict(verdict);
  return (
    <Banner level={verdict.level} iconSize={22} data-verdict={verdict.level} {...rest}>
      <strong>{levelName}</strong>
      {headline}
    </Banner>
  );
}
