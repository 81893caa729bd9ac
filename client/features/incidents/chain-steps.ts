// Sums an incident's members up as steps from the start upwards. Members of one kind and state share a step.
import { uniq, upperFirst } from 'es-toolkit';
import { parseObjectKey } from '../../../shared/domain/object-keys';
import type { Incident, BriefReport, Severity, Tie } from '../../../shared/domain/report';
import { listFindings, needsAttention } from '../../../shared/domain/report-helpers';
import { findCountingNoun, formatFindingKind, nameBriefly } from '../../../shared/format/incident-text';
import { formatCount, formatList } from '../../../shared/format/values';
import { groupBy } from '../../../shared/lib/lists';
import { listOwnTies, type IncidentMember } from './incident-membership';

export interface ChainStep {
  members: [IncidentMember, ...IncidentMember[]];
  /** The member's name, or a count such as "4 operators". */
  name: string;
  state: string;
  /** That of the worst finding. A step without one is unhealthy in a way that no rule warns of. */
  severity?: Severity;
  /** All its findings are over. */
  hasEnded: boolean;
  ties: Tie[];
  /** Sums up the ties, as in "They name the node". */
  tieText: string;
}

/** What a tie says of one member and of several, at its upper and at its lower end. */
type Phrases = Record<'upper' | 'lower', readonly [one: string, several: string]>;
const TIED: Phrases['upper'] = ['is tied to', 'are tied to'];
const SAME_FAULT: Phrases['upper'] = ['has the same fault as', 'have the same fault as'];
const TIE_PHRASES: Record<Tie['basis'], Phrases> = {
  message: { upper: ['names', 'name'], lower: ['is named by', 'are named by'] },
  objects: { upper: TIED, lower: TIED },
  names: { upper: TIED, lower: TIED },
  dependency: { upper: ['depends on', 'depend on'], lower: ['is needed by', 'are needed by'] },
  siblings: { upper: SAME_FAULT, lower: SAME_FAULT },
};
const MAX_NAMED_ENDS = 2;

const getNoun = ({ object }: IncidentMember): string => findCountingNoun(object);

/** The only member of its kind needs no name. */
function nameEnds(incident: Incident, ends: IncidentMember[]): string {
  const phrases = [...groupBy(ends, getNoun)].map(([noun, own]) => {
    if (incident.members.filter((member) => getNoun(member) === noun).length === 1 && noun !== 'object')
      return `the ${noun}`;
    return own.length > MAX_NAMED_ENDS
      ? formatCount(own.length, noun)
      : formatList(own.map(({ object }) => nameBriefly(object)));
  });
  return formatList(phrases);
}

function summariseTies(incident: Incident, members: IncidentMember[], ties: Tie[]): string {
  const own = new Set(members.map(({ subject }) => subject));
  const ends = ties.map(({ from, to, basis, confidence }) => {
    const [one, several] = TIE_PHRASES[basis][own.has(from) ? 'upper' : 'lower'];
    const phrase = `${confidence === 'likely' ? 'likely ' : ''}${members.length > 1 ? several : one}`;
    return { phrase, other: own.has(from) ? to : from };
  });
  const texts = [...groupBy(ends, ({ phrase }) => phrase)].map(([phrase, same]) => {
    const others = incident.members.filter(({ subject }) => same.some(({ other }) => other === subject));
    return `${phrase} ${nameEnds(incident, others)}`;
  });
  return `${members.length > 1 ? 'They' : 'It'} ${texts.join(', and ')}`;
}

export function buildChainSteps(report: BriefReport, incident: Incident): ChainStep[] {
  const described = incident.members.map((member) => {
    const findings = listFindings(report, member);
    const state = upperFirst(member.state ?? formatFindingKind(findings[0]?.kind ?? 'unhealthy'));
    return { member, findings, state, hasEnded: findings.length > 0 && !findings.some(({ ongoing }) => ongoing) };
  });
  const groups = groupBy(described, ({ member, state, hasEnded }) =>
    member.subject === incident.start ? member : `${parseObjectKey(member.object).resource} ${state} ${hasEnded}`,
  );
  return [...groups.values()].flatMap(([first, ...others]): ChainStep[] => {
    if (!first) return [];
    const members: ChainStep['members'] = [first.member, ...others.map(({ member }) => member)];
    const ties = uniq(members.flatMap((member) => listOwnTies(incident, member)));
    const severities = [first, ...others].flatMap(({ findings }) =>
      findings.filter(needsAttention).map(({ severity }) => severity),
    );
    const isLikeStart = incident.members.some(
      (member) => member.subject === incident.start && getNoun(member) === getNoun(first.member),
    );
    const noun = `${isLikeStart ? 'more ' : ''}${getNoun(first.member)}`;
    const name = others.length > 0 ? formatCount(members.length, noun) : nameBriefly(first.member.object);
    const severity = severities.includes('critical') ? 'critical' : severities[0];
    return [
      {
        members,
        name,
        state: first.state,
        hasEnded: first.hasEnded,
        severity,
        ties,
        tieText: summariseTies(incident, members, ties),
      },
    ];
  });
}
