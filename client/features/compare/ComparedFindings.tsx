// Which findings are new, unchanged or fixed: first as four figures, and then one by one.
import { upperFirst } from 'es-toolkit';
import type { Comparison } from '../../../shared/api/compare-responses';
import { formatFindingKind } from '../../../shared/format/incident-text';
import { COMPARISON_LABELS } from '../../../shared/format/report-text';
import { formatNumber } from '../../../shared/format/values';
import { clusterPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import { DataTable, type Columns } from '../../ui/DataTable';
import { LevelIcon } from '../../ui/LevelIcon';
import { Tag } from '../../ui/Tag';
import { CsvButton, csvColumnsFromFields } from '../../ui/buttons/CsvButton';
import { Panel } from '../../ui/layout/Panel';
import classes from './compare.module.css';
import { buildSideHref } from './sides';

type ComparedFinding = Comparison['findings'][number];

/** `side` is the one that has the finding, and the later one if both have it. */
const OUTCOMES = {
  new: { level: 'critical', side: 'after', meaning: 'found only after' },
  unchanged: { level: 'warning', side: 'after', meaning: 'found on both sides' },
  'not-shown': { level: 'no-signal', side: 'before', meaning: 'the later data cannot tell' },
  fixed: { level: 'clear', side: 'before', meaning: 'the later data would have shown it' },
} as const;
const STATUSES = Object.keys(OUTCOMES) as ComparedFinding['status'][];
const CSV_COLUMNS = csvColumnsFromFields(['status', 'kind', 'subject', 'summary', 'note']);
const INITIAL_ROWS = 20;

export const OutcomeFigures = ({ findings }: Pick<Comparison, 'findings'>) => (
  <section className={classes.figures} aria-label="Outcome">
    {STATUSES.map((status) => {
      const count = findings.filter((finding) => finding.status === status).length;
      return (
        <div key={status} data-outcome={status} data-empty={count === 0}>
          <strong>{formatNumber(count)}</strong>
          <span>
            {count > 0 && (
              <span aria-hidden>
                <LevelIcon level={OUTCOMES[status].level} size={14} />
              </span>
            )}
            {COMPARISON_LABELS[status]}
          </span>
          <small>{OUTCOMES[status].meaning}</small>
        </div>
      );
    })}
  </section>
);

export function ComparedFindings({ comparison }: { comparison: Comparison }) {
  const { findings } = comparison;
  const columns: Columns<ComparedFinding> = {
    Finding: ({ id, status, severity, title, summary, note }) => (
      <div className={classes.finding}>
        <LevelIcon level={severity} size={15} mt={2} />
        <div>
          <AppLink href={buildSideHref(comparison[OUTCOMES[status].side], clusterPath, { finding: id })}>
            {title || summary}
          </AppLink>
          {status !== 'fixed' && note && <small>{note}</small>}
        </div>
      </div>
    ),
    Kind: ({ kind }) => <span className="nowrap">{upperFirst(formatFindingKind(kind))}</span>,
    Outcome: ({ status }) => <Tag level={OUTCOMES[status].level}>{COMPARISON_LABELS[status]}</Tag>,
  };
  const csv = <CsvButton name="comparison" rows={findings} columns={CSV_COLUMNS} />;
  return (
    <Panel title="Findings" hint="fixed only if the second side would have shown it" tools={csv}>
      <DataTable
        label="Findings"
        rows={findings}
        columns={columns}
        initialRows={INITIAL_ROWS}
        emptyTitle="Neither side has a warning"
      />
    </Panel>
  );
}
