// The benchmark's inputs. Each is made once, from a seed, and kept.
import { once } from 'node:events';
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { ApiServer, Random, account, auditLog, clusterOperator, type Request } from '../server/demo/simulation';
import { OPERATOR_NAMES } from '../server/demo/story';
import { objectKey, operatorKey } from '../shared/domain/object-keys';
import { HOUR, MILLISECOND, SECOND } from '../shared/lib/time';

export const START = Date.UTC(2025, 2, 4) * MILLISECOND;
export const EVENTS_PER_SECOND = 300;

/** The folder of that name, which `make` fills unless an earlier run has. */
export async function cached(name: string, make: (folder: string) => Promise<unknown>): Promise<string> {
  const folder = resolve('.tools/bench-data', name);
  if (existsSync(folder)) return folder;
  console.error(`Making ${name}…`);
  const partial = `${folder}.partial`;
  await rm(partial, { recursive: true, force: true });
  await mkdir(partial, { recursive: true });
  await make(partial);
  await rename(partial, folder);
  return folder;
}

const RESOURCES = ['configmaps', 'secrets', 'services', 'deployments.apps', 'endpointslices.discovery.k8s.io'];

/** About 4 kB, of which one field changes. */
const workload = (name: string, revision: string): Request['body'] => ({
  metadata: { labels: { app: name, tier: 'control-plane' }, annotations: { 'example.com/revision': revision } },
  spec: {
    replicas: 2,
    containers: ['main', 'proxy', 'metrics'].map((container) => ({
      name: container,
      image: `registry.example.com/${name}@sha256:${'5f3c9a1e'.repeat(8)}`,
      args: [`--config=/var/run/${name}/config.yaml`, '--v=2'],
      env: Array.from({ length: 12 }, (_, index) => ({ name: `SETTING_${index}`, value: `${name}-${index}` })),
      resources: { requests: { cpu: '10m', memory: '50Mi' } },
    })),
  },
});

/** A busy cluster: a quarter of its requests are writes, most of those to leases. It has one fight and one hot loop. */
export function* traffic(events: number, bodies = false): Generator<Request> {
  const random = new Random(1);
  const owners = OPERATOR_NAMES.flatMap((area) =>
    ['operator', 'controller', 'agent', 'webhook', 'syncer'].map((role) => {
      const [namespace, name] = [`openshift-${area}`, `${area}-${role}`];
      const owned = (): string => objectKey(random.pick(RESOURCES), namespace, `${name}-${random.hex(8)}`);
      const lease = objectKey('leases.coordination.k8s.io', namespace, `${name}-lock`);
      return { by: account(namespace, name), namespace, lease, objects: Array.from({ length: 200 }, owned) };
    }),
  );
  const [left, right] = [account('shop', 'deployer'), account('shop', 'injector')];
  const planted = new Map([
    [0, { by: left, object: 'deployments.apps/shop/web' }],
    [7, { by: right, object: 'deployments.apps/shop/web' }],
    [99, { by: left, object: 'configmaps/shop/settings', noOp: true }],
  ]);
  for (let index = 0; index < events; index++) {
    const at = START + Math.floor(((index + random.next()) * SECOND) / EVENTS_PER_SECOND);
    const { by, namespace, lease, objects } = random.pick(owners);
    const [roll, object] = [random.next() * 100, random.pick(objects)];
    const fault = planted.get(index % (10 * EVENTS_PER_SECOND));
    const body = bodies && roll >= 75 ? workload(by.agent, random.hex(6)) : undefined;
    const fresh = (resource: string): string => objectKey(resource, namespace, `${by.agent}-${random.hex(8)}`);
    if (fault) yield { at, ...fault };
    else if (roll < 57) yield { at, by, object, verb: 'get' };
    else if (roll < 75) yield { at, by, object, verb: 'watch', query: `resourceVersion=${index}&watch=true` };
    else if (roll < 90) yield { at, by, object: lease, body: body && { spec: { holderIdentity: by.agent } } };
    else if (roll < 94) yield { at, by, object: fresh('events'), verb: 'create', body: body && { reason: 'Synced' } };
    else if (roll < 96) yield { at, by, object: fresh('pods'), verb: 'create', body };
    else yield { at, by, object, body, code: roll < 96.04 ? 409 : 200 };
  }
}

export interface LogShape {
  events: number;
  files: number;
  bodies?: boolean;
}

/** Gzipped logs, one per API server. */
export const auditLogs = ({ events, files, bodies }: LogShape): Promise<string> =>
  cached(`audit-${events}-${files}${bodies ? '-bodies' : ''}`, async (folder) => {
    const server = new ApiServer(new Random(2));
    const logs = Array.from({ length: files }, (_, index) => {
      const stream = new PassThrough({ highWaterMark: 1 << 22 });
      const gzip = createGzip({ chunkSize: 1 << 18 });
      return { stream, text: '', done: pipeline(stream, gzip, createWriteStream(join(folder, `${index}.log.gz`))) };
    });
    let index = 0;
    for (const request of traffic(events, bodies)) {
      const log = logs[index++ % files];
      if (!log || (log.text += `${server.log(request)}\n`).length < 1 << 20) continue;
      if (!log.stream.write(log.text)) await once(log.stream, 'drain');
      log.text = '';
    }
    await Promise.all(logs.map(({ stream, text, done }) => (stream.end(text), done)));
  });

/** 40 operators whose Available changes 500 times each, in about eight hours. */
export function transitions(): string {
  const random = new Random(3);
  const requests = Array.from({ length: 40 }, (_, index) => `operator-${index}`).flatMap((name) => {
    let at = START;
    return Array.from({ length: 501 }, (_, turn): Request => {
      at += random.between(2 * SECOND, 120 * SECOND);
      const body = clusterOperator(name, {
        version: '4.19.0',
        since: START - HOUR,
        conditions: { Available: [turn % 2 ? 'False' : 'True', at] },
      });
      return { at, by: account(name, name), object: operatorKey(name), subresource: 'status', body };
    });
  });
  return auditLog(requests);
}

/** 90 MB in a must-gather's layout and proportions: mostly pod logs, and some objects. */
export const mustGatherStandIn = (): Promise<string> =>
  cached('must-gather', async (folder) => {
    const save = async (path: string, content: string): Promise<void> => {
      await mkdir(join(folder, path, '..'), { recursive: true });
      await writeFile(join(folder, path), content);
    };
    const line = '2025-03-04T10:00:00.000000000Z I0304 10:00:00.000000       1 sync.go:42] Finished a periodic sync\n';
    for (const name of OPERATOR_NAMES) {
      const operator = clusterOperator(name, { version: '4.19.0', since: START });
      await save(
        `cluster-scoped-resources/config.openshift.io/clusteroperators/${name}.yaml`,
        JSON.stringify(operator),
      );
      for (let pod = 0; pod < 10; pod++)
        await save(`namespaces/${name}/pods/pod-${pod}/main/main/logs/current.log`, line.repeat(3500));
    }
  });
