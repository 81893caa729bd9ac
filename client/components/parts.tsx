// The small pieces that every page is made of.
import { Badge, Button, Table, TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import {
  IconAlertOctagonFilled,
  IconAlertTriangleFilled,
  IconCircleCheckFilled,
  IconDownload,
  IconHelpCircle,
  IconInfoCircle,
  IconSearch,
} from '@tabler/icons-react';
import { useEffect, useRef, useState, type ComponentProps, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { SourceLocation } from '../../shared/domain/facts';
import type { Labels, Severity, Verdict } from '../../shared/domain/report';
import { toCsv, type Cell } from '../../shared/format/csv';
import { formatTime } from '../../shared/format/times';
import { formatNumber } from '../../shared/format/words';
import { download } from '../lib/export';
import { embedded } from '../lib/place';
import { useView } from '../lib/view';

const ICONS = {
  critical: IconAlertOctagonFilled,
  warning: IconAlertTriangleFilled,
  info: IconInfoCircle,
  clear: IconCircleCheckFilled,
  'no-signal': IconHelpCircle,
};

/** Each level has a shape of its own, so colour is never the only signal. */
export function LevelIcon({ level, size = 16 }: { level: Severity | Verdict['level']; size?: number }): ReactNode {
  const Icon = ICONS[level];
  return <Icon className="level" data-level={level} size={size} role="img" aria-label={level} />;
}

/** A link within the app. From an embed it opens a new tab: the app itself is not to be framed. */
export function Go({ href = '', children, ...rest }: ComponentProps<'a'>): ReactNode {
  return embedded ? (
    <a href={href} target="_blank" rel="noreferrer" {...rest}>
      {children}
    </a>
  ) : (
    <Link href={href} {...rest}>
      {children}
    </Link>
  );
}

export function Panel({
  title,
  hint,
  tools,
  children,
}: {
  title: string;
  hint?: ReactNode;
  tools?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="panel" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <span className="dim hint">{hint}</span>
        <div className="row">{tools}</div>
      </header>
      {children}
    </section>
  );
}

export const showLabel = ([key, value]: [string, string]): string =>
  key === 'demo' ? 'Demo: made-up data' : `${key}=${value}`;

export const LabelBadges = ({ labels }: { labels: Labels }): ReactNode =>
  Object.entries(labels).map(([key, value]) => (
    <Badge
      key={key}
      variant="default"
      radius="sm"
      tt="none"
      fw={key === 'demo' ? 700 : 500}
      maw={key === 'cluster-id' ? 165 : 360}
      title={`${key}=${value}`}
    >
      {showLabel([key, value])}
    </Badge>
  ));

export const When = ({ at }: { at: number | null }): ReactNode => (
  <span className="when">{at === null ? 'no time' : formatTime(at).replace(' UTC', '')}</span>
);

/** A long path keeps its end, which tells most. */
export const Where = ({ path, line }: SourceLocation): ReactNode => (
  <code className="where" title={`${path}:${line}`}>
    {path.length > 48 ? `…${path.slice(-47)}` : path}:{line}
  </code>
);

/** A text field whose value is a URL parameter. */
export function UrlInput({
  name,
  label,
  ...rest
}: { name: string; label: string } & ComponentProps<typeof TextInput>): ReactNode {
  const view = useView();
  const value = view.params[name] ?? '';
  const input = useRef<HTMLInputElement>(null);
  const save = useDebouncedCallback((text: string) => view.set({ [name]: text }, { replace: true }), {
    delay: 200,
    flushOnUnmount: false,
  });
  useEffect(() => {
    // Back and forward change the URL under the field; typing is ahead of it.
    if (input.current && input.current.value !== value && !save.isPending()) input.current.value = value;
  }, [value, save]);
  return (
    <TextInput
      ref={input}
      size="xs"
      aria-label={label}
      leftSection={<IconSearch size={14} />}
      defaultValue={value}
      onChange={(event) => save(event.target.value)}
      onBlur={() => save.flush()}
      {...rest}
    />
  );
}

export interface Column<Row> {
  title: ReactNode;
  cell: (row: Row) => ReactNode;
  numeric?: boolean;
  sorted?: 'ascending' | 'descending';
}

export function DataTable<Row>({
  label,
  rows,
  columns,
  first = 50,
}: {
  label: string;
  rows: readonly Row[];
  columns: (Column<Row> | false)[];
  first?: number;
}): ReactNode {
  const [most, setMost] = useState(first);
  const shown = columns.filter((column) => column !== false);
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- what scrolls must be reachable by keyboard
    <div className="scroll" tabIndex={0}>
      <Table aria-label={label} highlightOnHover verticalSpacing={6} fz="sm">
        <Table.Thead>
          <Table.Tr>
            {shown.map(({ title, numeric, sorted }, index) => (
              <Table.Th key={index} data-numeric={numeric} aria-sort={sorted}>
                {title}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.slice(0, most).map((row, line) => (
            <Table.Tr key={line}>
              {shown.map(({ cell, numeric }, index) => (
                <Table.Td key={index} data-numeric={numeric}>
                  {cell(row)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {rows.length > most && (
        <Button variant="subtle" size="xs" m="xs" onClick={() => setMost(most * 4)}>
          Show more ({formatNumber(rows.length - most)} left)
        </Button>
      )}
    </div>
  );
}

export const CsvButton = ({ name, rows }: { name: string; rows: () => Cell[][] }): ReactNode => (
  <Button
    variant="default"
    size="xs"
    leftSection={<IconDownload size={14} />}
    aria-label={`Download ${name} as CSV`}
    onClick={() => download(`flapscope-${name}.csv`, new Blob([toCsv(rows())], { type: 'text/csv' }))}
  >
    CSV
  </Button>
);
