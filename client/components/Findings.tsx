import { Badge, Button, Drawer } from '@mantine/core';
import type { ReactNode } from 'react';
import { formatZoom, padSpan } from '../../shared/charts/time-axis';
import { parseRange } from '../../shared/domain/findings';
import { CLUSTER_VERSION_KEY, operatorKey, parseObjectKey } from '../../shared/domain/object-keys';
import type { Finding, Verdict } from '../../shared/domain/report';
import { renderMarkdownReport } from '../../shared/format/markdown';
import { formatRange, formatThresholds, formatVerdict } from '../../shared/format/report-text';
import { formatCount } from '../../shared/format/words';
import { groupBy } from '../../shared/lib/lists';
import { SECOND, parseTime } from '../../shared/lib/time';
import { useCluster } from '../lib/cluster';
import { copyText } from '../lib/export';
import { embedded } from '../lib/place';
import { operatorPath, pathOf } from '../lib/view';
import { ActionButton, useSharing } from './Share';
import { Go, LevelIcon, When, Where } from './parts';

const CONFIDENCE = {
  proven: 'The data shows it',
  likely: 'A pattern in the data suggests it',
  suspected: 'There are signs, too few to be sure',
};

export function VerdictBanner({ verdict }: { verdict: Verdict }): ReactNode {
  const { level } = verdict;
  const [lead, text] = formatVerdict(verdict);
  return (
    <div className="banner" data-level={level} data-verdict={level}>
      <LevelIcon level={level} size={22} />
      <p>
        <strong>{lead}</strong>
        {text}
      </p>
    </div>
  );
}

function Details({ finding }: { finding: Finding }): ReactNode {
  const { cluster, overview, view } = useCluster();
  const { pinnedLink } = useSharing();
  const { object, operator, actors, flips, evidence, known } = finding;
  const { advice, command } = overview.nextSteps[finding.id] ?? {};
  return (
    <div className="details">
      <dl>
        {finding.from && (
          <>
            <dt>When</dt>
            <dd>{formatRange(finding)}</dd>
          </>
        )}
        {actors.length > 0 && (
          <>
            <dt>Writers</dt>
            <dd>
              {actors.map((actor) => (
                <code key={actor}>{actor}</code>
              ))}
            </dd>
          </>
        )}
        {flips.length > 0 && (
          <>
            <dt>Flips</dt>
            <dd>
              {flips.slice(0, 4).map(({ field, values }) => (
                <code key={field}>
                  {field}: {values.join(' ⇄ ')}
                </code>
              ))}
            </dd>
          </>
        )}
        <dt>Source</dt>
        <dd>
          {evidence.slice(0, 3).map((source, index) => (
            <Where key={index} {...source} />
          ))}
        </dd>
        {known && (
          <>
            <dt>Known</dt>
            <dd>
              <a href={known.bug} target="_blank" rel="noreferrer">
                {known.bug}
              </a>
            </dd>
          </>
        )}
        <dt>Next</dt>
        <dd>
          {advice}
          {command && <code className="command">{command}</code>}
        </dd>
      </dl>
      <div className="row">
        <Button size="compact-xs" onClick={() => view.set({ evidence: 'open' })}>
          Evidence
        </Button>
        <ActionButton
          size="compact-xs"
          done="Copied"
          action={() =>
            copyText(pinnedLink().then((url) => renderMarkdownReport(overview.report, { url, only: finding })))
          }
        >
          Copy as Markdown
        </ActionButton>
        {object !== CLUSTER_VERSION_KEY && (
          <Go href={view.href(pathOf(cluster, object), { finding: finding.id })}>
            {operator && object === operatorKey(operator) ? 'Operator' : 'Object'} page
          </Go>
        )}
        {operator && object !== operatorKey(operator) && (
          <Go href={view.href(operatorPath(cluster, operator), { finding: finding.id })}>Operator page</Go>
        )}
      </div>
    </div>
  );
}

function Item({ finding }: { finding: Finding }): ReactNode {
  const { view, selected } = useCluster();
  const open = finding === selected && !embedded;
  const span = parseRange(finding);
  // A finding with no length, such as a missing version, has nothing to zoom to.
  const zoom = span && span.to > span.from ? formatZoom(padSpan(span, 0.08, 2 * SECOND)) : undefined;
  return (
    <li className="finding" data-open={open}>
      <button
        type="button"
        aria-expanded={open}
        disabled={embedded}
        onClick={() => view.set(open ? { finding: undefined, zoom: undefined } : { finding: finding.id, zoom })}
      >
        <span className="row">
          <LevelIcon level={finding.known ? 'info' : finding.severity} size={15} />
          <strong>{finding.kind}</strong>
          <span className="dim" title={CONFIDENCE[finding.confidence]}>
            {finding.severity === 'critical' && 'critical · '}
            {finding.confidence}
          </span>
          {finding.known && (
            <Badge variant="default" size="xs" component="span">
              known
            </Badge>
          )}
        </span>
        {/* The heading above has the subject's whole name. */}
        <span>
          {finding.summary.replace(finding.subject, () => parseObjectKey(finding.object).name || finding.subject)}
        </span>
      </button>
      {open && <Details finding={finding} />}
    </li>
  );
}

const groups = (findings: Finding[]): ReactNode =>
  [...groupBy(findings, ({ subject }) => subject)].map(([subject, some]) => (
    <div key={subject} className="subject">
      <h3>{subject}</h3>
      <ul>
        {some.map((finding) => (
          <Item key={finding.id} finding={finding} />
        ))}
      </ul>
    </div>
  ));

export function Findings({ findings }: { findings: Finding[] }): ReactNode {
  const { selected } = useCluster();
  const notes = findings.filter(({ severity }) => severity === 'info');
  return (
    <div className="findings">
      {groups(findings.filter(({ severity }) => severity !== 'info'))}
      {notes.length === findings.length && <p className="dim pad">No warning in this window.</p>}
      {notes.length > 0 && !embedded && (
        <details open={selected?.severity === 'info' || undefined}>
          <summary>{formatCount(notes.length, 'finding')} for information</summary>
          {groups(notes)}
        </details>
      )}
    </div>
  );
}

export function EvidenceDrawer(): ReactNode {
  const { view, selected } = useCluster();
  const thresholds = selected && formatThresholds(selected);
  return (
    <Drawer
      opened={Boolean(selected && view.params.evidence)}
      onClose={() => view.set({ evidence: undefined })}
      position="right"
      size={720}
      title={<strong>Evidence for {selected?.kind}</strong>}
      closeButtonProps={{ 'aria-label': 'Close' }}
    >
      {selected && (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- what scrolls must be reachable by keyboard
        <div className="stack" tabIndex={0}>
          <p>{selected.summary}</p>
          <p className="dim">
            {selected.rule.explanation} {thresholds && `Thresholds: ${thresholds}.`} Confidence: {selected.confidence} (
            {CONFIDENCE[selected.confidence].toLowerCase()}).
          </p>
          <p className="dim">
            These records are stored, so they stay when the file is gone. Of a long series, the first and a sample of
            the rest are listed.
          </p>
          <ol className="records">
            {selected.evidence.map(({ at, text, auditId, path, line }, index) => (
              <li key={index}>
                <strong>
                  <When at={parseTime(at)} />
                  {at && ' UTC'}
                </strong>
                <div className="message">{text}</div>
                <code className="dim">
                  {path}:{line}
                  {auditId && ` · audit ID ${auditId}`}
                </code>
              </li>
            ))}
          </ol>
        </div>
      )}
    </Drawer>
  );
}
