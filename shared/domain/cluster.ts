import type { Pin } from '../api/responses';
import { UserError } from '../lib/errors';
import type { Labels } from './report';

/** A cluster as the store keeps it. */
export interface ClusterRecord {
  /** Its first name. Rows and grants use it, so a rename moves nothing. */
  key: string;
  name: string;
  /** Every name it has had: old links keep working. */
  names: string[];
  labels: Labels;
  created: number;
  /** Changes when facts were removed or replaced, and so cached ones are void. */
  epoch: number;
  /** Counts the batches of facts. */
  revision: number;
  live: boolean;
  pins: Pin[];
}

/** Names go into URLs and folder names as they are. */
export const CLUSTER_NAME_PATTERN = /^[A-Za-z0-9][\w.-]{0,127}$/;

export function checkClusterName(name: string): string {
  if (CLUSTER_NAME_PATTERN.test(name)) return name;
  throw new UserError(
    `"${name.slice(0, 200)}" cannot name a cluster: use up to 128 letters, digits, dots, dashes and underscores.`,
  );
}

/** A cluster name from a file name or a kubeconfig context. */
export const toClusterName = (text: string): string =>
  text
    .slice(-300)
    .replace(/(?:\.(?:tar|t?gz|xz|zip|jsonl?|ya?ml|log|txt)){1,3}$/, '')
    .replace(/[^\w.-]+/g, '-')
    .replace(/^[_.-]+/, '')
    .slice(0, 128) || 'cluster';

/** From `KEY=VALUE` pairs. */
export function parseLabels(pairs: readonly string[]): Labels {
  return Object.fromEntries(
    pairs.map((pair) => {
      const [, key, value] = /^([A-Za-z0-9][\w./-]{0,62})=([^,\p{Cc}]{1,200})$/u.exec(pair) ?? [];
      if (!key || !value)
        throw new UserError(`"${pair.slice(0, 200)}" is no label: write KEY=VALUE, with no comma in the value.`);
      return [key, value];
    }),
  );
}

/** `release=4.19,job=e2e-*` as a list of pairs. */
export const splitLabels = (text = ''): string[] =>
  text
    .split(',')
    .map((pair) => pair.trim())
    .filter(Boolean);
