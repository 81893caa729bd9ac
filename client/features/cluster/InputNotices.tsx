// What could not be read is reported above the verdict, where nobody can miss it.
import type { BriefReport } from '../../../shared/domain/report';
import { formatDamage, listInputProblems } from '../../../shared/format/report-text';
import { formatCount } from '../../../shared/format/values';
import { Banner } from '../../ui/Banner';

const MAX_LISTED_PROBLEMS = 200;

export function InputNotices({ report }: { report: BriefReport }) {
  const problems = listInputProblems(report.inputs);
  const damage = formatDamage(report.signals);
  if (problems.length === 0) return damage && <Banner level="warning">{damage}</Banner>;
  const unlisted = problems.length - MAX_LISTED_PROBLEMS;
  return (
    <Banner level="warning">
      <details>
        <summary>
          {damage || `Some input could not be read (${formatCount(problems.length, 'problem')}).`} The verdict is about
          the rest.
        </summary>
        {problems.slice(0, MAX_LISTED_PROBLEMS).join('\n')}
        {unlisted > 0 && `\nThe JSON report lists ${formatCount(unlisted, 'more problem')}.`}
      </details>
    </Banner>
  );
}
