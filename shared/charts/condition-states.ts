// What a condition's status means for its object, such as that it is unavailable, and the tone in which that is drawn.
import { sortBy, upperFirst } from 'es-toolkit';
import type { SubjectTimeline, TimelineInterval } from '../api/overview-responses';
import { CORE_CONDITIONS } from '../domain/model';
import { findSubjectKind, isFaulty, type SubjectKind } from '../domain/subject-kinds';
import { rankTone, type Tone } from './palette';

/** A fault, or an activity such as an update. `label` is a word or two, such as "Not ready". */
export interface ConditionState {
  tone: Tone;
  label: string;
}

type Status = Pick<TimelineInterval, 'status' | 'reason'>;

/** For the conditions of operators and of the ClusterVersion, the status that is worth drawing. */
const OPERATOR_STATES = new Map<string, ConditionState & { status: string }>([
  ['Available', { status: 'False', tone: 'unavailable', label: 'Unavailable' }],
  ['Failing', { status: 'True', tone: 'unavailable', label: 'Failing' }],
  ['Degraded', { status: 'True', tone: 'degraded', label: 'Degraded' }],
  ['Progressing', { status: 'True', tone: 'progressing', label: 'Progressing' }],
  ['Upgradeable', { status: 'False', tone: 'notice', label: 'Not upgradeable' }],
]);
const UNKNOWN_STATE: ConditionState = { tone: 'unknown', label: 'Unknown' };

/** The conditions of other objects that are no fault, but say while True that the object is being worked on or held. */
const ACTIVITIES = new Map([
  ['Paused', 'Paused'],
  ['Draining', 'Draining'],
  ['Updating', 'Updating'],
  ['SchedulingDisabled', 'Cordoned'],
]);

function findOperatorState(type: string, { status }: Status): ConditionState | undefined {
  const state = OPERATOR_STATES.get(type);
  if (state?.status === status) return state;
  return status === 'Unknown' && CORE_CONDITIONS.some((core) => core.type === type) ? UNKNOWN_STATE : undefined;
}

function findSubjectState({ faults }: SubjectKind, type: string, condition: Status): ConditionState | undefined {
  const fault = faults.find((own) => own.type === type && isFaulty(own, condition));
  if (fault) return { tone: fault.state === 'degraded' ? 'degraded' : 'unavailable', label: upperFirst(fault.state) };
  const activity = condition.status === 'True' && ACTIVITIES.get(type);
  return activity ? { tone: 'progressing', label: activity } : undefined;
}

/** Returns a function that gives the state of one of the object's conditions, or undefined if that is fine. */
export function createStateFinder(object: string): (type: string, condition: Status) => ConditionState | undefined {
  const kind = findSubjectKind(object);
  return kind ? (type, condition) => findSubjectState(kind, type, condition) : findOperatorState;
}

export const isFault = (state: Pick<ConditionState, 'tone'> | undefined): boolean =>
  state?.tone === 'unavailable' || state?.tone === 'degraded';

type Timeline = Pick<SubjectTimeline, 'object' | 'conditions'>;
type StateInterval = TimelineInterval & ConditionState & { isLatest: boolean };

/** The intervals in which the object had a fault or an activity, worst first. */
export function listStateIntervals({ object, conditions }: Timeline): StateInterval[] {
  const findState = createStateFinder(object);
  const intervals = conditions.flatMap(({ type, runs }) =>
    runs.flatMap((interval, index) => {
      const state = findState(type, interval);
      return state ? [{ ...state, ...interval, isLatest: index === runs.length - 1 }] : [];
    }),
  );
  return sortBy(intervals, [({ tone }) => rankTone(tone)]);
}

/** The worst state that the object was in when it was last seen. */
export const findLatestState = (timeline: Timeline): StateInterval | undefined =>
  listStateIntervals(timeline).find(({ isLatest }) => isLatest);
