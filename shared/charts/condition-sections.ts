// Chooses the rows of a cluster's operators and other objects. Trouble gets height, and what is healthy is folded.
import { difference, partition, sortBy, union, uniq, upperFirst } from 'es-toolkit';
import type { OperatorTimeline, BriefOverview } from '../api/overview-responses';
import { CLUSTER_OPERATORS, CLUSTER_VERSION_KEY, operatorKey, parseObjectKey } from '../domain/object-keys';
import type { BriefFinding, Incident } from '../domain/report';
import { needsAttention } from '../domain/report-helpers';
import { POOLS } from '../domain/subject-kinds';
import { findCountingNoun, formatFindingKind } from '../format/incident-text';
import { formatCount, formatList } from '../format/values';
import { groupBy } from '../lib/lists';
import { matchesNameFilter, parseNameFilter } from '../lib/name-filter';
import { findDataExtent, foldRows, type ChartRow, type DataExtent } from './chart-rows';
import { findLatestState, isFault, listStateIntervals } from './condition-states';
import { buildFindingsRow, buildOperatorRow, buildSubjectRow } from './status-rows';
import { countTransitions } from './transitions';

/** With fewer troubled rows than this, the operators that changed stay unfolded, so that the chart is never empty. */
const FEW_TROUBLED = 3;
const MAX_UNFOLDED_HEALTHY = 8;
/** So few operators, whether the data or a filter leaves them, have room to be shown one by one. */
const FEW_OPERATORS = 6;
/** The cut is by kind, so that many nodes do not hide the pool above them. */
const MAX_UNFOLDED_PER_KIND = { inIncident: 3, other: 5 };

const MAX_NAMED_KINDS = 2;

const findKindNoun = ({ object = '' }: ChartRow): string => findCountingNoun(object);
const isOperator = (object: string): boolean => parseObjectKey(object).resource === CLUSTER_OPERATORS;

/** The members of an incident that are neither operators nor the ClusterVersion, which have rows of their own. */
const listObjectMembers = (incident: Incident | undefined): string[] =>
  uniq(incident?.members.map(({ object }) => object) ?? []).filter(
    (object) => !isOperator(object) && object !== CLUSTER_VERSION_KEY,
  );

/** Keeps the first rows of each kind that `deservesRow`, and folds the others of that kind into one row after them. */
function foldByKind(
  rows: ChartRow[],
  keyPrefix: string,
  maxUnfolded: number,
  deservesRow: (row: ChartRow) => boolean,
): ChartRow[] {
  return [...groupBy(rows, findKindNoun)].flatMap(([noun, own]) => {
    const shown = own.filter(deservesRow).slice(0, maxUnfolded);
    const others = difference(own, shown);
    if (others.length <= 1) return [...shown, ...others];
    const name = formatCount(others.length, shown.length > 0 ? `other ${noun}` : noun);
    return [...shown, foldRows(`${keyPrefix}-${noun.replaceAll(' ', '-')}`, name, others)];
  });
}

function buildObjectRows(overview: BriefOverview, objects: string[]): ChartRow[] {
  const extent = findDataExtent(overview);
  const timelines = new Map(overview.subjects.map((timeline) => [timeline.object, timeline]));
  const findings = groupBy(
    overview.report.findings.filter(({ severity }) => severity !== 'info'),
    ({ object }) => object,
  );
  return objects.map((object) => {
    const [timeline, own = []] = [timelines.get(object), findings.get(object)];
    const row = timeline ? buildSubjectRow(timeline, extent) : buildFindingsRow(object, own, overview);
    return { ...row, severity: own.find(needsAttention)?.severity };
  });
}

/** The operators that an incident or a finding is about: those of the open incident first, and then by their incidents. */
function listTroubledOperators({ report }: BriefOverview, open: Incident | undefined): string[] {
  const findings = new Map(report.findings.filter(needsAttention).map((finding) => [finding.id, finding]));
  const listKeys = (own: (BriefFinding | undefined)[]): string[] =>
    own.flatMap((finding) => (finding?.operator ? operatorKey(finding.operator) : []));
  const ofOpen = open?.members.map(({ object }) => object) ?? [];
  const incidents = open ? [open, ...report.incidents] : report.incidents;
  return union(ofOpen, listKeys(incidents.flatMap((incident) => incident.findings.map((id) => findings.get(id)))));
}

/** Findings that its lanes do not show, such as a fight over its Deployment, are named. With only those, the row is not tall. */
function buildTroubledRow(operator: OperatorTimeline, findings: BriefFinding[], extent: DataExtent): ChartRow {
  const object = operatorKey(operator.name);
  const unshown = findings.filter((finding) => finding.object !== object || finding.needs.signal !== 'conditions');
  const isTall = findings.length === 0 || unshown.length < findings.length;
  const kinds = formatList(uniq(unshown.map(({ kind }) => formatFindingKind(kind))), MAX_NAMED_KINDS);
  return {
    ...buildOperatorRow(operator, extent, isTall),
    severity: findings[0]?.severity,
    detail: upperFirst(kinds) || undefined,
  };
}

/** Operators that are in some state now come first, then those that changed most, and then, if wanted, the quiet ones. */
function selectNotable(operators: OperatorTimeline[], withQuiet: boolean): OperatorTimeline[] {
  const ranked = operators.map((operator) => ({
    operator,
    hasState: Boolean(findLatestState({ object: operatorKey(operator.name), conditions: operator.conditions })),
    transitions: countTransitions(operator, null),
  }));
  return sortBy(
    ranked.filter(({ hasState, transitions }) => withQuiet || hasState || transitions > 0),
    [({ hasState }) => !hasState, ({ transitions }) => -transitions],
  ).map(({ operator }) => operator);
}

/** The rows of the Conditions section: the open incident's objects, the troubled operators, and then the others. */
export function buildConditionRows(overview: BriefOverview, open: Incident | undefined, filterText = ''): ChartRow[] {
  const extent = findDataExtent(overview);
  const filter = parseNameFilter(filterText);
  const matches = overview.operators.filter(({ name }) => matchesNameFilter(filter, name));
  const isFiltered = matches.length < overview.operators.length;
  const order = listTroubledOperators(overview, open);
  const [troubled, healthy] = partition(matches, ({ name }) => order.includes(operatorKey(name)));
  const findings = groupBy(overview.report.findings.filter(needsAttention), ({ operator }) => operator);
  const troubledRows = sortBy(troubled, [({ name }) => order.indexOf(operatorKey(name))]).map((operator) =>
    buildTroubledRow(operator, findings.get(operator.name) ?? [], extent),
  );
  const areHealthyTall = matches.length <= FEW_OPERATORS && (isFiltered || troubled.length === 0);
  const buildHealthyRow = (operator: OperatorTimeline): ChartRow => buildOperatorRow(operator, extent, areHealthyTall);
  const objectRows = foldByKind(
    buildObjectRows(overview, listObjectMembers(open)),
    'incident',
    MAX_UNFOLDED_PER_KIND.inIncident,
    () => true,
  );
  if (isFiltered) return [...objectRows, ...troubledRows, ...healthy.map(buildHealthyRow)];

  const troubleCount = troubled.length + objectRows.length;
  const shown =
    troubleCount >= FEW_TROUBLED
      ? []
      : selectNotable(healthy, troubleCount === 0 || healthy.length <= FEW_OPERATORS).slice(0, MAX_UNFOLDED_HEALTHY);
  const rest = difference(healthy, shown).map(buildHealthyRow);
  const restRows = rest.length > 1 ? [foldRows('operators', formatCount(rest.length, 'other operator'), rest)] : rest;
  return [...objectRows, ...troubledRows, ...shown.map(buildHealthyRow), ...restRows];
}

/** The nodes, pools and other objects that the open incident does not hold. The members of other incidents come first. */
export function buildOtherObjectRows(overview: BriefOverview, open: Incident | undefined): ChartRow[] {
  const members = uniq(overview.report.incidents.flatMap(listObjectMembers));
  const unhealthy = overview.subjects.filter((timeline) => listStateIntervals(timeline).some(isFault));
  const active = overview.subjects.filter(
    (timeline) => parseObjectKey(timeline.object).resource === POOLS || findLatestState(timeline),
  );
  const notable = union(
    members,
    [...unhealthy, ...active].map(({ object }) => object),
  );
  const objects = difference(
    union(
      notable,
      overview.subjects.map(({ object }) => object),
    ),
    listObjectMembers(open),
  );
  const isNotable = new Set(notable);
  return foldByKind(buildObjectRows(overview, objects), 'objects', MAX_UNFOLDED_PER_KIND.other, ({ key }) =>
    isNotable.has(key),
  );
}
