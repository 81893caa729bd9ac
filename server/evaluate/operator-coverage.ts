// Says whether data could have shown a rule's finding on one operator, or on an object that belongs to it.
import { union } from 'es-toolkit';
import type { ClusterModel } from '../../shared/domain/model';
import { CLUSTER_OPERATORS, operatorKey, parseObjectKey, subjectName } from '../../shared/domain/object-keys';
import type { Signals } from '../../shared/domain/report';
import { groupBy } from '../../shared/lib/lists';
import { findRelatedObjects } from '../model/ownership';
import { MIN_WATCHED_SECONDS } from '../rules/common/bursts';
import type { ObjectNaming, Rule } from '../rules/rule';
import { explainMissingSignal, explainNotShown } from './could-have-shown';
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

export function createOperatorCoverage(signals: Signals, objects?: OperatorObjects): OperatorCoverage {
  const places = new Set(signals.places);

  const explainFor = ({ kind, signal }: Rule, object: string, seconds = 0): string | null =>
    explainNotShown({ kind, object, subject: subjectName(object), needs: { signal, seconds } }, signals);

  /** A state shows in one look, and a change shows in a recording. Either is enough, unless the rule counts changes. */
  function explainConditions(rule: Rule, object: string): string | null {
    const ofChange = explainFor(rule, object, MIN_WATCHED_SECONDS);
    return rule.countsTransitions ? ofChange : ofChange && explainFor(rule, object);
  }

  function isJudgedObject(rule: Rule, object: string): boolean {
    const { resource } = parseObjectKey(object);
    const resources = rule.subjectResources ?? rule.objectResources;
    if (resources ? !resources.includes(resource) : resource === CLUSTER_OPERATORS) return false;
    return rule.signal === 'subjects' ? explainFor(rule, object) === null : places.has(placeEntry(object));
  }

  return (rule, operator) => {
    const object = operatorKey(operator);
    switch (rule.signal) {
      case 'conditions':
        return explainConditions(rule, object);
      case 'versions':
      case 'update':
        return explainFor(rule, object);
      case 'writes':
      case 'notes': {
        const missing = explainMissingSignal(rule, signals) ?? explainFor(rule, object);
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
