// The `oc` commands that findings give as their next step.
import type { Operator } from '../../../shared/domain/model';
import { parseObjectKey } from '../../../shared/domain/object-keys';

const SAFE_IN_SHELL = /^[\w.:/@=][\w.:/@=-]*$/;

/** Names come from the input, and people paste these commands into a shell. */
export const shellQuote = (word: string): string =>
  SAFE_IN_SHELL.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

export function ocGet(object: string, flags = '-o yaml'): string {
  const { resource, namespace, name } = parseObjectKey(object);
  return `oc get ${shellQuote(resource)} ${shellQuote(name)}${namespace && ` -n ${shellQuote(namespace)}`} ${flags}`;
}

export const ocGetManagedFields = (object: string): string => ocGet(object, '-o yaml --show-managed-fields');

export const ocInspect = ({ name }: Operator): string => `oc adm inspect ${shellQuote(`clusteroperator/${name}`)}`;
