import { sum } from 'es-toolkit';
import type { ReactNode } from 'react';
import type { Report } from '../../shared/domain/report';
import { listInputProblems } from '../../shared/format/report-text';
import { formatCount, formatNumber } from '../../shared/format/words';
import { DataTable, LevelIcon, Panel } from './parts';

/** Input that was not understood, where nobody can miss it. */
export function InputProblems({ report }: { report: Report }): ReactNode {
  const problems = listInputProblems(report.inputs);
  if (problems.length === 0) return null;
  return (
    <div className="banner small" data-level="warning">
      <LevelIcon level="warning" />
      <details>
        <summary>
          Some input could not be read ({formatCount(problems.length, 'problem')}). The verdict is about the rest.
        </summary>
        {problems.slice(0, 200).map((problem, index) => (
          <div key={index} className="message">
            {problem}
          </div>
        ))}
      </details>
    </div>
  );
}

/** What the verdict rests on, and what it cannot. */
export function Caveats({ report: { verdict, assumptions, warnings, inputs } }: { report: Report }): ReactNode {
  const read = inputs.filter(({ format }) => format !== 'passed over');
  return (
    <Panel title="About the data">
      <div className="stack pad small">
        {verdict.blindSpots.map(({ missing, command }) => (
          <div key={missing}>
            {missing}
            <code className="command">{command}</code>
          </div>
        ))}
        {[...assumptions, ...warnings].map((text) => (
          <p key={text} className="dim">
            {text}
          </p>
        ))}
        <details>
          <summary>
            {formatCount(sum(read.map(({ records }) => records)), 'record')} from {formatCount(read.length, 'input')}
          </summary>
          <DataTable
            label="Inputs"
            rows={inputs}
            first={20}
            columns={[
              {
                title: 'Input',
                cell: ({ path, format, skipped, ignored }) => (
                  <>
                    <code className="message">{path}</code>
                    <div className="dim">
                      {format}
                      {skipped > 0 && `, ${skipped} unreadable`}
                      {ignored > 0 && format !== 'passed over' && `, ${formatCount(ignored, 'line')} of other text`}
                    </div>
                  </>
                ),
              },
              { title: 'Records', numeric: true, cell: ({ records }) => formatNumber(records) },
            ]}
          />
        </details>
      </div>
    </Panel>
  );
}
