// Generates inputs of shapes that could make memory or time grow faster than a plain audit log does.
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ApiServer, Random, clusterOperator, serviceAccount, type SimulatedRequest } from '../server/demo/simulation';
import { DAY, HOUR, MILLISECOND, MINUTE, SECOND, toRfc3339 } from '../shared/lib/time';
import { START, prepareCachedFolder } from './data';

const FAST_ROUND = 100 * MILLISECOND;
const REVERT_DELAY = 20 * MILLISECOND;
const OPERATOR_COUNT = 34;
const CONFIG_MAP_COUNT = 200;
const KEYS_PER_CONFIG_MAP = 150;
const ROUNDS_PER_SLOW_FIGHT = 30;

/** One writer changes the object, and another changes it back. */
const buildFightRound = (at: number, object = 'configmaps/shop/cart'): SimulatedRequest[] => [
  { at, by: serviceAccount('shop', 'red'), object },
  { at: at + REVERT_DELAY, by: serviceAccount('shop', 'blue'), object },
];

/** Returns a generator of an audit log, which has the requests that `listRequests` gives for each step. */
const auditLogOf = (listRequests: (step: number, random: Random) => SimulatedRequest[]) =>
  function* (steps: number): Generator<string> {
    const random = new Random(8);
    const apiServer = new ApiServer(random);
    for (let step = 0; step < steps; step++)
      for (const request of listRequests(step, random)) yield apiServer.log(request);
  };

/** The output of `date` and `oc get co -o json` for each minute. The first operator is degraded for a minute each hour. */
function* generateSnapshots(minutes: number): Generator<string> {
  const healthy = { version: '4.19.0', since: START - DAY };
  for (let at = START; at < START + minutes * MINUTE; at += MINUTE) {
    const hour = at - (at % HOUR);
    const items = Array.from({ length: OPERATOR_COUNT }, (_, index) => clusterOperator(`operator-${index}`, healthy));
    items[0] = clusterOperator('operator-0', {
      ...healthy,
      conditions: { Degraded: at === hour ? ['True', hour, 'SyncFailed'] : ['False', hour + MINUTE] },
    });
    yield toRfc3339(at);
    yield JSON.stringify({ apiVersion: 'v1', items, kind: 'List' }, null, 2);
  }
}

const STEADY_KEYS = Object.fromEntries(
  Array.from({ length: KEYS_PER_CONFIG_MAP }, (_, key) => [`key${key}`, `value-${key}`]),
);

const GENERATORS = {
  snapshots: generateSnapshots,
  'hot-object': auditLogOf((round, random) =>
    buildFightRound(START + round * FAST_ROUND + random.between(0, FAST_ROUND / 2)),
  ),
  'varying-bodies': auditLogOf((write) => {
    const name = `settings-${write % CONFIG_MAP_COUNT}`;
    const sent = { kind: 'ConfigMap', metadata: { name }, data: { ...STEADY_KEYS, key0: `v${write}` } };
    return [
      { at: START + write * FAST_ROUND, by: serviceAccount('shop', name), object: `configmaps/shop/${name}`, sent },
    ];
  }),
  sparse: auditLogOf((hour) => [
    { at: START + hour * HOUR, by: serviceAccount('shop', 'red'), object: `configmaps/shop/settings-${hour % 7}` },
  ]),
  'many-fights': auditLogOf((fight, random) =>
    Array.from({ length: ROUNDS_PER_SLOW_FIGHT }, (_, round) =>
      buildFightRound(START + round * MINUTE + random.between(0, 20 * SECOND), `configmaps/shop/cart-${fight}`),
    ).flat(),
  ),
};

export type Shape = keyof typeof GENERATORS;

/** Returns the path of a file of the shape. `size` counts its saves, rounds, writes, hours or fights. */
export async function prepareShape(shape: Shape, size: number): Promise<string> {
  const writeLines = (folder: string): Promise<void> =>
    pipeline(
      Readable.from(GENERATORS[shape](size)).map((line: string) => `${line}\n`),
      createWriteStream(join(folder, shape)),
    );
  return join(await prepareCachedFolder(`${shape}-${size}`, writeLines), shape);
}

/** Returns the lines by which the file of a larger size goes on from that of `size`. */
export function listFollowingLines(shape: Shape, size: number, largerSize: number): string[] {
  const larger = GENERATORS[shape](largerSize);
  for (const _ of GENERATORS[shape](size)) larger.next();
  return [...larger];
}
