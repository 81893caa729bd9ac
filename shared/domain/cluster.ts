// A cluster is one named body of imported or live data. This file has its record, and checks names and labels.
import type { Pin } from '../api/overview-responses';
import { UserError } from '../lib/errors';
import type { Capture } from './capture';
import type { Labels } from './report';

export interface ClusterRecord {
  /** The cluster's first name. Stored rows and share links refer to it, so a rename changes none of them. */
  key: string;
  name: string;
  /** Every name that the cluster has had, so that old links keep working. */
  names: string[];
  labels: Labels;
  created: number;
  /** Changes when facts are removed or replaced, which invalidates all cached facts. */
  epoch: number;
  /** Grows with each batch of facts that is stored, and with each change to a capture. A link names the one it shows. */
  revision: number;
  /** The cluster has received data from a live source, such as a watch or the audit webhook. */
  live: boolean;
  pins: Pin[];
  /** Oldest first. A record in format 1 has none, and `Store.listCaptures` then works them out from its rows. */
  captures?: Capture[];
}

/** Names go into URLs and folder names without escaping. */
export const CLUSTER_NAME_PATTERN = /^[A-Za-z0-9][\w.-]{0,127}$/;
export const MAX_NAME_LENGTH = 128;
/** Longer input is cut to these lengths before it is quoted in an error, or searched for a name. */
const MAX_QUOTED_LENGTH = 200;
const MAX_SEARCHED_LENGTH = 300;

export function checkClusterName(name: string): string {
  if (CLUSTER_NAME_PATTERN.test(name)) return name;
  const advice = `use up to ${MAX_NAME_LENGTH} letters, digits, dots, dashes and underscores, and begin with a letter or digit`;
  throw new UserError(`"${name.slice(0, MAX_QUOTED_LENGTH)}" cannot name a cluster: ${advice}.`);
}

/** Makes a valid cluster name from a file name or a kubeconfig context. */
export function toClusterName(text: string): string {
  const stem = text.slice(-MAX_SEARCHED_LENGTH).replace(/(?:\.(?:tar|t?gz|xz|zip|jsonl?|ya?ml|log|txt)){1,3}$/, '');
  const name = stem.replace(/[^\w.-]+/g, '-').replace(/^[_.-]+/, '');
  return name.slice(0, MAX_NAME_LENGTH) || 'cluster';
}

function parseLabel(pair: string): [key: string, value: string] {
  const [, key, value] = /^([A-Za-z0-9][\w./-]{0,62})=([^,\p{Cc}]{1,200})$/u.exec(pair) ?? [];
  if (key && value) return [key, value];
  throw new UserError(
    `"${pair.slice(0, MAX_QUOTED_LENGTH)}" is no label: write KEY=VALUE, with no comma in the value.`,
  );
}

export const parseLabels = (pairs: readonly string[]): Labels => Object.fromEntries(pairs.map(parseLabel));

/** Splits text such as `release=4.19, job=e2e-*` into its `KEY=VALUE` pairs. */
export const splitLabels = (text = ''): string[] => text.split(',').flatMap((pair) => pair.trim() || []);
