// Says whether data could have shown a rule's finding: on anything, or on one operator and the objects that belong to it.
import { union } from 'es-toolkit';
import type { ClusterModel } from '../../shared/domain/model';
import {
  CLUSTER_OPERATORS,
  CLUSTER_VERSION_KEY,
  operatorKey,
  parseObjectKey,
  subjectName,
} from '../../shared/domain/object-keys';
import type { Signals } from '../../shared/domain/report';
import { groupBy } from '../../shared/lib/lists';
import { matchesGlob } from '../../shared/lib/name-filter';
import { findRelatedObjects } from '../model/ownership';
import { MIN_WATCHED_SECONDS } from '../rules/common/bursts';
import type { ObjectNaming, Rule } from '../rules/rule';
import { explainMissingSignal, explainNotShown, findUnnamedOperatorSeconds } from './could-have-shown';
import { placeEntry } from './signals';

/** Null if it could have. Otherwise the end of a sentence such as "The data …", which names only the operator. */
export type OperatorCoverage = (rule: Rule, operator: string) => string | null;

/** What a report does not say: which of the data's objects belong to each operator. */
export interface OperatorObjects {
  byOperator: Map<string | null, string[]>;
  /** The operators that name their objects, as in `relatedObjects`. Only to them can a write or an event be traced. */
  withRelatedObjects: Set<string>;
}

export function findOperatorObjects(model: ClusterModel, naming: ObjectNaming): OperatorObjects {
  const objects = union([...model.snapshots.keys()], [...model.subjects.keys()]);
  const names = model.operators.map(({ name }) => name);
  return {
    byOperator: groupBy(objects, (object) => naming.owningOperator(object)),
    withRelatedObjects: new Set(names.filter((name) => findRelatedObjects(model, name).length > 0)),
  };
}

export const judgesOnlyClusterVersion = ({ conditionType }: Rule): boolean =>
  conditionType !== undefined && !conditionType.operator;

const isListed = (patterns: readonly string[], resource: string): boolean =>
  patterns.some((pattern) => matchesGlob(pattern, resource));

const explainFor = ({ kind, signal }: Rule, object: string, signals: Signals, seconds = 0): string | null =>
  explainNotShown({ kind, object, subject: subjectName(object), needs: { signal, seconds } }, signals);

/** A state shows in one look, and a change shows in a recording. Either is enough, unless the rule counts changes. */
function explainConditions(rule: Rule, object: string, signals: Signals): string | null {
  const ofChange = explainFor(rule, object, signals, MIN_WATCHED_SECONDS);
  return rule.countsTransitions ? ofChange : ofChange && explainFor(rule, object, signals);
}

/** One operator is enough, or the ClusterVersion if the rule judges it. */
function explainAnyConditions(rule: Rule, signals: Signals, operators: readonly string[]): string | null {
  if (judgesOnlyClusterVersion(rule)) return explainConditions(rule, CLUSTER_VERSION_KEY, signals);
  // CI intervals name only the operators that changed.
  if (findUnnamedOperatorSeconds(signals) >= MIN_WATCHED_SECONDS) return null;
  const objects = [...operators.map(operatorKey), ...(rule.conditionType?.clusterVersion ? [CLUSTER_VERSION_KEY] : [])];
  const [first = "has no operator's conditions", ...others] = objects.map((object) =>
    explainConditions(rule, object, signals),
  );
  return others.includes(null) ? null : first;
}

/** Null if the data could have shown a finding of the rule on anything. Otherwise the end of "The data …". */
export function explainRuleUncovered(rule: Rule, signals: Signals, operators: readonly string[]): string | null {
  const missing = explainMissingSignal(rule, signals);
  if (missing) return missing;
  if (rule.signal === 'conditions') return explainAnyConditions(rule, signals, operators);
  const { objectResources } = rule;
  if (!objectResources || signals.resources.some((resource) => isListed(objectResources, resource))) return null;
  return 'has no objects of its kind';
}

export function createOperatorCoverage(signals: Signals, objects?: OperatorObjects): OperatorCoverage {
  const places = new Set(signals.places);

  function isJudgedObject(rule: Rule, object: string): boolean {
    const { resource } = parseObjectKey(object);
    const resources = rule.subjectResources ?? rule.objectResources;
    if (resources ? !isListed(resources, resource) : resource === CLUSTER_OPERATORS) return false;
    return rule.signal === 'subjects' ? explainFor(rule, object, signals) === null : places.has(placeEntry(object));
  }

  return (rule, operator) => {
    const object = operatorKey(operator);
    switch (rule.signal) {
      case 'conditions':
        return explainConditions(rule, object, signals);
      case 'versions':
      case 'update':
        return explainFor(rule, object, signals);
      case 'writes':
      case 'notes': {
        const missing = explainMissingSignal(rule, signals) ?? explainFor(rule, object, signals);
        if (missing || objects?.withRelatedObjects.has(operator)) return missing;
        return `does not say which objects belong to ${subjectName(object)}`;
      }
      case 'objects':
      case 'subjects':
        if (objects?.byOperator.get(operator)?.some((own) => isJudgedObject(rule, own))) return null;
        return `has no object of ${subjectName(object)} that this rule judges`;
    }
  };
}
