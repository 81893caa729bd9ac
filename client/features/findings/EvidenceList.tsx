// The records that support a finding or a tie, each with the lines of its log around it.
import { Box } from '@mantine/core';
import type { LogExcerpt } from '../../../shared/domain/log-excerpts';
import type { Finding } from '../../../shared/domain/report';
import { findTimePrecision } from '../../../shared/format/time-precision';
import { parseTime } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { Timestamp } from '../../ui/Timestamp';
import { DIVIDER } from '../../ui/layout/Panel';
import classes from '../../ui/layout/layout.module.css';

export const PLAIN_LIST = { listStyle: 'none', margin: 0, padding: 0 };

function Excerpt({ excerpt: { firstLine, lines }, citedLine }: { excerpt: LogExcerpt; citedLine: number }) {
  const renderLine = (text: string, index: number) => {
    const Line = firstLine + index === citedLine ? 'mark' : 'div';
    return (
      <Line key={index}>
        <span>{firstLine + index}</span>
        <span className="message">{text}</span>
      </Line>
    );
  };
  return (
    <code data-excerpt className={classes.excerpt}>
      {lines.map(renderLine)}
    </code>
  );
}

function EvidenceTime({ at }: { at: number | null }) {
  return <Timestamp at={at} precision={findTimePrecision(useCluster().overview, at)} />;
}

export const EvidenceList = ({ evidence }: Pick<Finding, 'evidence'>) => (
  <ol style={PLAIN_LIST}>
    {evidence.map(({ at, text, auditId, path, line, excerpt }, index) => (
      <Box component="li" key={index} className="message" py={8} style={{ borderTop: DIVIDER }}>
        <strong>
          <EvidenceTime at={parseTime(at)} />
        </strong>
        <div>{text}</div>
        {excerpt && <Excerpt excerpt={excerpt} citedLine={line} />}
        <code className="dimmed">{`${path}:${line}${auditId ? ` · audit ID ${auditId}` : ''}`}</code>
      </Box>
    ))}
  </ol>
);
