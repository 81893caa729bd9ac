// Results that are slow to make are cached in the store, each with a stamp that names what it was made from.
import type { ClusterRecord } from '../../shared/domain/cluster';
import { shortHash } from '../../shared/lib/hash';
import { RULES_VERSION, type Thresholds } from '../rules/registry';
import type { CachedResult, Store } from '../store/store';

/** Differs whenever the rules or their thresholds do. */
export const rulesFingerprint = (thresholds: Thresholds): string =>
  `${RULES_VERSION}-${shortHash(JSON.stringify(thresholds), 8)}`;

/** Differs whenever the cluster's facts do. */
export const dataVersion = ({ epoch, revision }: ClusterRecord): string => `${epoch} ${revision}`;

/** The cache only saves time, so a full disk must not fail the request that made the result. */
export const saveToCache = (store: Store, results: CachedResult | CachedResult[]): Promise<void> =>
  store.saveCachedResults([results].flat()).catch(() => undefined);

/** Names the rules, the thresholds and the data that a cluster's cached summary was made from. */
export const summaryStamp = (cluster: ClusterRecord, thresholds: Thresholds): string =>
  `${rulesFingerprint(thresholds)} ${dataVersion(cluster)}`;
