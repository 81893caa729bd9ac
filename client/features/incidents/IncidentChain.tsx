// The objects in an incident, from the start upwards. What ties a step to those before it opens to its evidence.
import { compact } from 'es-toolkit';
import { useState } from 'react';
import { CLUSTER_OPERATORS, CLUSTER_VERSION_KEY, parseObjectKey } from '../../../shared/domain/object-keys';
import type { Incident } from '../../../shared/domain/report';
import { findSubjectKind } from '../../../shared/domain/subject-kinds';
import { describeKind, nameBriefly } from '../../../shared/format/incident-text';
import { useCluster } from '../../lib/cluster-context';
import { subjectPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import { LEVEL_STYLES, LevelIcon, findMarkColour } from '../../ui/LevelIcon';
import { StartTag } from '../../ui/StartTag';
import { LinkButton } from '../../ui/buttons/LinkButton';
import { TieItem } from './TieItem';
import { buildChainSteps, type ChainStep } from './chain-steps';
import type { IncidentMember } from './incident-membership';
import classes from './incidents.module.css';

/** The names of a step's members take no more characters than this until all are asked for. */
const MAX_INITIAL_NAME_CHARS = 110;

function MemberName({ member }: { member: IncidentMember }) {
  const { cluster, url } = useCluster();
  return (
    <AppLink data-member={member.subject} href={url.href(subjectPath(cluster, member.object))} title={member.subject}>
      {nameBriefly(member.object)}
    </AppLink>
  );
}

function MemberNames({ members }: { members: IncidentMember[] }) {
  const [showsAll, setShowsAll] = useState(false);
  const fits = (count: number): boolean =>
    members
      .slice(0, count)
      .map(({ object }) => nameBriefly(object))
      .join('').length <= MAX_INITIAL_NAME_CHARS;
  const firstOmitted = showsAll ? -1 : members.findIndex((_, index) => index > 0 && !fits(index + 1));
  const shown = firstOmitted < 0 ? members : members.slice(0, firstOmitted);
  return (
    <div className={classes.chips}>
      {shown.map((member) => (
        <MemberName key={member.object} member={member} />
      ))}
      {shown.length < members.length && (
        <LinkButton onClick={() => setShowsAll(true)}>and {members.length - shown.length} more</LinkButton>
      )}
    </div>
  );
}

function Step({ step, incident }: { step: ChainStep; incident: Incident }) {
  const { subjects } = useCluster().overview;
  const [showsTies, setShowsTies] = useState(false);
  const { members, name, state, hasEnded, ties, tieText } = step;
  const [first] = members;
  const isStart = first.subject === incident.start;
  const level = step.severity ?? (isStart ? incident.severity : 'info');
  const isInChain = incident.members.length > 1;
  const isSingle = members.length === 1;
  const isOnlyNamed = findSubjectKind(first.object) && subjects.every(({ object }) => object !== first.object);
  const needsKind =
    first.object !== CLUSTER_VERSION_KEY && (isStart || parseObjectKey(first.object).resource !== CLUSTER_OPERATORS);
  const detail = compact([
    needsKind && describeKind(first.object),
    isOnlyNamed && 'its own status is not in the data',
  ]).join('; ');
  return (
    <li data-start={isStart ? first.subject : undefined} style={{ color: findMarkColour(level) }}>
      <span className={classes.stepIcon}>
        <LevelIcon level={level} size={15} />
      </span>
      <div className={classes.step}>
        <div className={classes.stepHeading}>
          <strong>
            {isSingle ? <MemberName member={first} /> : name} {isStart && isInChain && <StartTag />}
          </strong>
          {isInChain && (
            <span style={{ color: hasEnded ? 'var(--dim)' : LEVEL_STYLES[level].color }}>
              {state}
              {hasEnded && incident.ongoing && ', ended'}
            </span>
          )}
        </div>
        {isSingle && detail && <div className="dimmed">{detail}</div>}
        {!isSingle && <MemberNames members={members} />}
        {ties.length > 0 && (
          <button
            type="button"
            className={classes.tie}
            aria-expanded={showsTies}
            onClick={() => setShowsTies(!showsTies)}
          >
            {tieText}
          </button>
        )}
        {showsTies && ties.map((tie, index) => <TieItem key={index} tie={tie} isOpen={ties.length === 1} px={0} />)}
      </div>
    </li>
  );
}

export function IncidentChain({ incident }: { incident: Incident }) {
  const steps = buildChainSteps(useCluster().overview.report, incident);
  return (
    <ol className={classes.chain} aria-label="Objects, from the start upwards">
      {steps.map((step) => (
        <Step key={step.members[0].object} step={step} incident={incident} />
      ))}
    </ol>
  );
}
