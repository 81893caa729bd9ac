import { mapValues } from 'es-toolkit';
import { describe, expect, it } from 'vitest';
import { at, lines, operator, stamp } from '../support/fixtures';
import { reportOn } from '../support/judge';
import { SAMPLES, describeStatuses, read } from './support';

const [ROW] = JSON.parse(SAMPLES['audit-aks.json']);
const TABLE = { columns: Object.keys(ROW).map((name) => ({ name })), rows: [Object.values(ROW)] };
const EVENT = {
  kind: 'Event',
  apiVersion: 'audit.k8s.io/v1',
  auditID: ROW.AuditId,
  stage: 'ResponseComplete',
  requestURI: ROW.RequestUri,
  verb: 'update',
  user: { username: 'ann' },
  objectRef: JSON.parse(ROW.ObjectRef),
  responseStatus: { code: 200 },
  requestObject: { metadata: { name: 'cart', annotations: { a: ',"responseObject":' } }, spec: { replicas: 2 } },
  responseObject: { metadata: { name: 'cart', annotations: { a: 'b' } }, spec: { replicas: 2 } },
  requestReceivedTimestamp: stamp(0.12),
  stageTimestamp: stamp(0.125),
  annotations: { 'authorization.k8s.io/decision': 'allow' },
};
const TEXT = JSON.stringify(EVENT);
const WRITE = { user: 'ann', verb: 'update', object: 'deployments.apps/shop/cart', auditId: 'a1' };

describe("a row of AKS's audit tables", () => {
  it.each([
    ['az', [ROW]],
    ['an export', mapValues(ROW, (cell) => (cell.startsWith('{') ? JSON.parse(cell) : cell))],
    ['the query API', { tables: [TABLE] }],
  ])('is a write as %s gives it', async (_, value) => {
    const { writes, problems } = await read(JSON.stringify(value));
    const expected = { ...WRITE, at: at(0.125), latency: 5000, code: 409, manager: 'scaler', shape: null };
    expect([writes, problems]).toMatchObject([[expected], []]);
  });

  it('counts once beside the same event from a storage account', async () => {
    expect((await reportOn({ table: lines(ROW), blob: lines({ properties: { log: TEXT } }) })).writes).toBe(1);
  });

  it('is no write at an earlier stage, for a read, or in another table', async () => {
    const others = [
      { ...ROW, Stage: 'RequestReceived' },
      { ...ROW, Verb: 'get' },
      { Verb: 'update', count_: 3 },
    ];
    const { writes, problems, inputs } = await read(lines(others.slice(0, 2)));
    expect([writes, problems, inputs[0].records]).toEqual([[], [], 2]);
    expect((await read(lines(others[2]))).inputs[0].format).toBe('unknown');
  });

  it('says what a query left out', async () => {
    expect((await read(lines({ ...ROW, ObjectRef: undefined }))).problems).toEqual([
      expect.stringContaining('lacks the column ObjectRef'),
    ]);
    const { writes, problems } = await read(lines({ tables: [TABLE], error: { message: 'Too large' } }));
    expect([writes.length, problems]).toEqual([1, ['1: the query gave only a part of its result: Too large']]);
  });
});

describe('an audit event that its log service cut off', () => {
  const FIRST_BODY = TEXT.indexOf('"requestObject":') + '"requestObject":'.length;

  it('is a write wherever the cut falls after the status', async () => {
    for (let end = FIRST_BODY; end < TEXT.length; end++) {
      const { writes, problems } = await read(lines({ properties: { log: TEXT.slice(0, end) }, time: stamp(1) }));
      expect([writes, problems], TEXT.slice(0, end)).toMatchObject([[{ ...WRITE, code: 200 }], []]);
    }
  });

  it.each([
    ['a storage account', (log) => ({ properties: { log }, time: stamp(1) })],
    ['AzureDiagnostics', (log) => ({ log_s: log, TimeGenerated: stamp(1) })],
    ['CloudWatch', (log) => ({ message: log, timestamp: at(1) / 1000 })],
  ])('has the time of its entry in %s, and says so', async (_, wrap) => {
    const { writes, inputs } = await read(lines(wrap(TEXT.slice(0, FIRST_BODY + 20))));
    expect(writes).toMatchObject([{ ...WRITE, at: at(1), shape: null }]);
    expect(inputs[0].assumptions).toEqual([expect.stringContaining('time of their log entry')]);
  });

  it('counts once beside its whole copy', async () => {
    const cut = lines({ properties: { log: TEXT.slice(0, FIRST_BODY + 20) }, time: stamp(1) });
    expect((await reportOn({ cut, whole: TEXT })).writes).toBe(1);
  });

  it.each([
    ['before its status', { log: TEXT.slice(0, TEXT.indexOf('"code"')), time: stamp(1) }],
    ['in an entry without a time', { log: TEXT.slice(0, FIRST_BODY + 20) }],
  ])('is reported if it was cut %s', async (_, entry) => {
    const { writes, problems } = await read(lines(entry));
    expect([writes, problems]).toEqual([[], ['1: a record inside this one is not whole JSON']]);
  });
});

describe('a watch event', () => {
  const added = { type: 'ADDED', object: operator('dns') };

  it.each([
    [{ type: 'SYNC', object: operator('console') }, 'the unknown type "SYNC"'],
    [{ object: operator('console') }, 'no type'],
    [{ type: 'MODIFIED', object: null }, 'no object'],
  ])('is reported if it cannot be read (%#)', async (event, fault) => {
    const result = await read(lines(added, event));
    expect([describeStatuses(result).length, result.inputs[0].skipped, result.problems]).toEqual([
      1,
      1,
      [`2: this watch event has ${fault}, so it was not read`],
    ]);
  });

  it("is not confused with a bookmark or a controller's log record", async () => {
    const bookmark = { type: 'BOOKMARK', object: { metadata: { resourceVersion: '9' } } };
    const record = { ts: stamp(0), msg: 'Scaled', type: 'Normal', object: operator('console') };
    const result = await read(lines(added, bookmark, record));
    expect([describeStatuses(result).length, result.problems]).toEqual([1, []]);
  });
});
