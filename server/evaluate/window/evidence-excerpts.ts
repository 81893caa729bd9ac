// Adds to each finding's evidence the lines of the log around it.
import { maxBy, partition, sortBy } from 'es-toolkit';
import { SURROUNDING_LINES, type LogExcerpt } from '../../../shared/domain/log-excerpts';
import type { CapturedFact, ClusterModel } from '../../../shared/domain/model';
import { hasFoldedSaves, listFoldedSaves } from '../../../shared/domain/repeated-saves';
import type { Finding } from '../../../shared/domain/report';
import { groupBy } from '../../../shared/lib/lists';
import { toRfc3339OrNull } from '../../../shared/lib/time';
import type { DatedCapture } from '../../model/captures/date-captures';

type CitedRecord = Finding['evidence'][number];
type Excerpt = ClusterModel['excerpts'][number];

const OMISSION_NOTE = '(Not kept: of a log with this many records, only the first and the last keep their lines.)';
/** Evidence may quote only the start of a long message. */
const COMPARED_MESSAGE_LENGTH = 200;

const formatLocation = ({ path, line }: Pick<CitedRecord, 'path' | 'line'>): string => `${path}:${line}`;

function isQuotedIn(text: string, fact: CapturedFact): boolean {
  const quotes = (message: string): boolean => text.includes(message.slice(0, COMPARED_MESSAGE_LENGTH));
  if (fact.kind === 'note') return quotes(fact.message);
  return (
    fact.kind === 'status' &&
    fact.conditions.some(({ type, status, reason, message }) => [`${type}=${status}`, reason, message].every(quotes))
  );
}

/**
 * Evidence names no capture, and several may have a fact at its path and line. They are told apart by what the evidence
 * says. If that leaves different facts of different captures, none is chosen.
 */
function findCitedFact(record: CitedRecord, object: string, atLocation: CapturedFact[]): CapturedFact | undefined {
  const tests: ((fact: CapturedFact) => boolean)[] = [
    (fact) => 'object' in fact && fact.object === object,
    (fact) => isQuotedIn(record.text, fact),
    (fact) => toRfc3339OrNull(fact.at) === record.at,
  ];
  const candidates = tests.reduce((facts, test) => (facts.some(test) ? facts.filter(test) : facts), atLocation);
  const [first] = candidates;
  const ownIds = new Set(candidates.filter(({ capture }) => capture === first?.capture).map(({ id }) => id));
  return candidates.every(({ id }) => ownIds.has(id)) ? first : undefined;
}

function cutAround(line: number, { firstLine, lines }: LogExcerpt): LogExcerpt {
  const from = Math.max(firstLine, line - SURROUNDING_LINES);
  return { firstLine: from, lines: lines.slice(from - firstLine, line + SURROUNDING_LINES + 1 - firstLine) };
}

function findLinesAround({ capture, line, at }: CapturedFact, ofPath: readonly Excerpt[]): LogExcerpt | undefined {
  const begun = ofPath.filter((excerpt) => excerpt.capture === capture && excerpt.firstLine <= line);
  const holding = begun.filter(({ firstLine, lines }) => line < firstLine + lines.length);
  // Two excerpts overlap where a long one was divided, and each batch of a live source counts its lines anew.
  const byDistanceInTime = sortBy(holding, [(excerpt) => Math.abs((excerpt.at ?? 0) - (at ?? 0))]);
  const fullest = maxBy(
    byDistanceInTime.map((excerpt) => cutAround(line, excerpt)),
    ({ lines }) => lines.length,
  );
  const isOmitted = begun.some(({ omittedUntil = 0 }) => line <= omittedUntil);
  return fullest ?? (isOmitted ? { firstLine: line, lines: [OMISSION_NOTE] } : undefined);
}

/** `captures` are those that the model was made from. */
export function addExcerpts(findings: Finding[], model: ClusterModel, captures: readonly DatedCapture[]): Finding[] {
  if (model.excerpts.length === 0) return findings;
  const [previousLogs, surroundings] = partition(model.excerpts, ({ previousLog }) => previousLog !== undefined);
  const excerptsByPath = groupBy(surroundings, ({ path }) => path);
  const citedLines = new Set(findings.flatMap(({ evidence }) => evidence.map(({ line }) => line)));
  const mayBeCited = (path: string, line: number): boolean => citedLines.has(line) && excerptsByPath.has(path);
  const allFacts = captures.flatMap(({ facts }) => facts);
  const factsByLocation = groupBy(
    [
      ...allFacts.filter(({ kind, path, line }) => kind !== 'excerpt' && mayBeCited(path, line)),
      ...allFacts.filter(hasFoldedSaves).flatMap((fact) => listFoldedSaves(fact, mayBeCited)),
    ],
    formatLocation,
  );
  const findExcerpt = (record: CitedRecord, object: string): LogExcerpt | undefined => {
    const tail = previousLogs.findLast(
      ({ path, line, previousLog }) => previousLog?.pod === object && path === record.path && line === record.line,
    );
    if (tail) return { firstLine: tail.firstLine, lines: tail.lines };
    if (record.auditId) return undefined;
    const fact = findCitedFact(record, object, factsByLocation.get(formatLocation(record)) ?? []);
    return fact && findLinesAround(fact, excerptsByPath.get(fact.path) ?? []);
  };
  return findings.map((finding) => ({
    ...finding,
    evidence: finding.evidence.map((record) => {
      const excerpt = findExcerpt(record, finding.object);
      return excerpt ? { ...record, excerpt } : record;
    }),
  }));
}
