// Generates the benchmarks' inputs from fixed seeds, and caches them on disk.
import { once } from 'node:events';
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { OPERATOR_NAMES } from '../server/demo/demo-clusters';
import {
  ApiServer,
  Random,
  auditLog,
  clusterOperator,
  serviceAccount,
  type SimulatedRequest,
} from '../server/demo/simulation';
import { objectKey, operatorKey } from '../shared/domain/object-keys';
import { HOUR, MILLISECOND, SECOND } from '../shared/lib/time';
import { runCommand } from './measure';

/** The time at which all generated data begins. */
export const START = Date.UTC(2025, 2, 4) * MILLISECOND;
export const EVENTS_PER_SECOND = 300;
const RESOURCES = ['configmaps', 'secrets', 'services', 'deployments.apps', 'endpointslices.discovery.k8s.io'];
/** Log lines are compressed in pieces of this size, because one write per line would be slow. */
const FLUSH_BYTES = 2 ** 20;

export interface AuditLogOptions {
  events: number;
  files: number;
  bodies?: boolean;
}

export const MILLION_EVENTS: AuditLogOptions = { events: 1e6, files: 3 };

/** Returns the path of the named folder in the cache. If that does not exist yet, `fill` writes its content. */
export async function prepareCachedFolder(name: string, fill: (folder: string) => Promise<unknown>): Promise<string> {
  const folder = resolve('.tools/bench-data', name);
  if (existsSync(folder)) return folder;
  console.error(`Making ${name}…`);
  // The folder gets its name last, so that an interrupted attempt is never used.
  const partialFolder = `${folder}.partial`;
  await rm(partialFolder, { recursive: true, force: true });
  await mkdir(partialFolder, { recursive: true });
  await fill(partialFolder);
  await rename(partialFolder, folder);
  return folder;
}

/** Returns a body of about 4 kB, in which only the revision annotation varies. */
const buildWorkloadBody = (name: string, revision: string): SimulatedRequest['body'] => ({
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

/**
 * Generates the requests of a busy cluster, with one fight and one hot loop. Of the rest, 57% are gets, 18% watches,
 * 15% lease updates, 4% new events, 2% new pods and 4% other updates, of which one in a hundred is a conflict.
 */
export function* generateRequests(count: number, withBodies = false): Generator<SimulatedRequest> {
  const random = new Random(1);
  const clients = OPERATOR_NAMES.flatMap((operator) =>
    ['operator', 'controller', 'agent', 'webhook', 'syncer'].map((role) => {
      const namespace = `openshift-${operator}`;
      const name = `${operator}-${role}`;
      const createKey = (): string => objectKey(random.pick(RESOURCES), namespace, `${name}-${random.hex(8)}`);
      const lease = objectKey('leases.coordination.k8s.io', namespace, `${name}-lock`);
      return { by: serviceAccount(namespace, name), namespace, lease, objects: Array.from({ length: 200 }, createKey) };
    }),
  );
  // The faults repeat every ten seconds. Each key is a request's position within those ten seconds.
  const faultyWrites = new Map([
    [0, { by: serviceAccount('shop', 'deployer'), object: 'deployments.apps/shop/web' }],
    [7, { by: serviceAccount('shop', 'injector'), object: 'deployments.apps/shop/web' }],
    [99, { by: serviceAccount('shop', 'deployer'), object: 'configmaps/shop/settings', noOp: true }],
  ]);
  for (let index = 0; index < count; index++) {
    const at = START + Math.floor(((index + random.next()) * SECOND) / EVENTS_PER_SECOND);
    const { by, namespace, lease, objects } = random.pick(clients);
    const percent = random.next() * 100;
    const object = random.pick(objects);
    const faultyWrite = faultyWrites.get(index % (10 * EVENTS_PER_SECOND));
    const body = withBodies && percent >= 75 ? buildWorkloadBody(by.agent, random.hex(6)) : undefined;
    const newKey = (resource: string): string => objectKey(resource, namespace, `${by.agent}-${random.hex(8)}`);
    if (faultyWrite) yield { at, ...faultyWrite };
    else if (percent < 57) yield { at, by, object, verb: 'get' };
    else if (percent < 75) yield { at, by, object, verb: 'watch', query: `resourceVersion=${index}&watch=true` };
    else if (percent < 90) yield { at, by, object: lease, body: body && { spec: { holderIdentity: by.agent } } };
    else if (percent < 94)
      yield { at, by, object: newKey('events'), verb: 'create', body: body && { reason: 'Synced' } };
    else if (percent < 96) yield { at, by, object: newKey('pods'), verb: 'create', body };
    else yield { at, by, object, body, code: percent < 96.04 ? 409 : 200 };
  }
}

/** Returns a folder of gzipped audit logs. The requests are spread over the files as over several API servers. */
export const prepareAuditLogs = ({ events, files, bodies }: AuditLogOptions): Promise<string> =>
  prepareCachedFolder(`audit-${events}-${files}${bodies ? '-bodies' : ''}`, async (folder) => {
    const apiServer = new ApiServer(new Random(2));
    const logs = Array.from({ length: files }, (_, index) => {
      const stream = new PassThrough({ highWaterMark: 4 * FLUSH_BYTES });
      const gzip = createGzip({ chunkSize: FLUSH_BYTES / 4 });
      const written = pipeline(stream, gzip, createWriteStream(join(folder, `${index}.log.gz`)));
      return { stream, pendingText: '', written };
    });
    let index = 0;
    for (const request of generateRequests(events, bodies)) {
      const log = logs[index++ % files];
      if (!log) continue;
      log.pendingText += `${apiServer.log(request)}\n`;
      if (log.pendingText.length < FLUSH_BYTES) continue;
      if (!log.stream.write(log.pendingText)) await once(log.stream, 'drain');
      log.pendingText = '';
    }
    for (const { stream, pendingText } of logs) stream.end(pendingText);
    await Promise.all(logs.map(({ written }) => written));
  });

/** Returns an audit log in which Available changes 500 times for each of 40 operators, over about eight hours. */
export function generateFlappingLog(): string {
  const random = new Random(3);
  const requests = Array.from({ length: 40 }, (_, index) => `operator-${index}`).flatMap((name) => {
    let at = START;
    return Array.from({ length: 501 }, (_, index): SimulatedRequest => {
      at += random.between(2 * SECOND, 120 * SECOND);
      const body = clusterOperator(name, {
        version: '4.19.0',
        since: START - HOUR,
        conditions: { Available: [index % 2 ? 'False' : 'True', at] },
      });
      return { at, by: serviceAccount(name, name), object: operatorKey(name), subresource: 'status', body };
    });
  });
  return auditLog(requests);
}

/** Returns a folder of 90 MB with the layout and proportions of a must-gather: mostly pod logs, and some objects. */
const prepareMustGatherFolder = (): Promise<string> =>
  prepareCachedFolder('must-gather', async (folder) => {
    const saveFile = async (path: string, content: string): Promise<void> => {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), content);
    };
    const line = '2025-03-04T10:00:00.000000000Z I0304 10:00:00.000000       1 sync.go:42] Finished a periodic sync\n';
    for (const name of OPERATOR_NAMES) {
      const operator = JSON.stringify(clusterOperator(name, { version: '4.19.0', since: START }));
      await saveFile(`cluster-scoped-resources/config.openshift.io/clusteroperators/${name}.yaml`, operator);
      for (let pod = 0; pod < 10; pod++)
        await saveFile(`namespaces/${name}/pods/pod-${pod}/main/main/logs/current.log`, line.repeat(3500));
    }
  });

/** Returns that folder as a `.tar.xz` file. */
export async function prepareMustGather(): Promise<string> {
  const name = 'must-gather.tar.xz';
  const pack = async (folder: string) =>
    runCommand('tar', ['-cJf', join(folder, name), '-C', await prepareMustGatherFolder(), '.']);
  return join(await prepareCachedFolder('must-gather-archive', pack), name);
}
