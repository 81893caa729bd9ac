import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ApiServer, Random } from '../../server/demo/simulation';
import { readAuditChunk } from '../../server/read/audit/audit-chunks';
import { readAuditLine } from '../../server/read/audit/audit-fast-path';
import { ReadContext } from '../../server/read/read-context';
import { readText } from '../../server/read/text/split-text';
import { compareText } from '../../shared/lib/lists';
import { SECOND } from '../../shared/lib/time';
import { reportOn } from '../support/judge';
import { auditWithStatus, forbidden, heldByBudget, toResponseStatus } from '../support/refusals';

const START = Date.UTC(2025, 2, 4) * 1000;

function recorder() {
  const seen = [];
  const collect = (row) => seen.push(row);
  return {
    seen,
    context: new ReadContext('audit.log', { write: collect, fact: collect, fields: (...row) => collect(row) }),
  };
}

async function read(text, options, chunkBytes = Infinity) {
  const { seen, context } = recorder();
  const bytes = Buffer.from(text);
  const chunks = [];
  for (let start = 0; start < bytes.length; start += chunkBytes) chunks.push(bytes.subarray(start, start + chunkBytes));
  const lines = await readText(chunks, context, options(seen));
  return { lines, input: context.finish(), seen };
}

const withoutFastPath = () => ({ useFastPath: false });

/** The store takes rows in any order, and drops a field that is offered again. */
function inAnyOrder({ seen, ...rest }) {
  const texts = (wanted) => seen.filter((row) => 'leaf' in row === wanted).map((row) => JSON.stringify(row));
  return { ...rest, fields: new Set(texts(true)), rows: texts(false).toSorted(compareText) };
}

const AWKWARD = ['a"b', 'a\\b', 'tab\t', 'é😀', '\ud800', '","verb":"delete', '{"verb":"update"}', '&<', '', ']}'];
const word = fc.oneof({ weight: 8, arbitrary: fc.constantFrom('dns', 'leader', 'web') }, fc.constantFrom(...AWKWARD));
const rarely = (arbitrary) => fc.oneof({ weight: 5, arbitrary: fc.constant(undefined) }, arbitrary);
const request = fc.record({
  at: fc.integer({ min: START, max: START + 4000 * SECOND }),
  by: fc.record({ user: word, agent: word }),
  object: fc
    .tuple(fc.constantFrom('configmaps', 'deployments.apps', 'leases.coordination.k8s.io', 'namespaces'), word, word)
    .map((parts) => parts.join('/')),
  verb: fc.constantFrom('get', 'list', 'watch', 'create', 'update', 'patch', 'delete', 'deletecollection', 'post', ''),
  subresource: rarely(fc.constantFrom('status', 'scale', 'token')),
  code: fc.constantFrom(200, 201, 404, 409, 0),
  query: rarely(fc.constantFrom('dryRun=All', 'force=true&fieldManager=a%20b', 'fieldManager="x"')),
  body: rarely(word.map((verb) => ({ verb: 'get', spec: { verb, stage: 'Panic' } }))),
});
const CHANGES = [
  { stage: 'RequestReceived' },
  { stageTimestamp: '2025-02-30T10:00:00.000000Z' },
  { stageTimestamp: '2025-03-04T03:00:00+02:00' },
  { stageTimestamp: undefined },
  { requestReceivedTimestamp: 'soon' },
  { objectRef: undefined },
  { objectRef: undefined, requestURI: '' },
  { responseStatus: undefined },
  ...[
    forbidden('a'),
    heldByBudget('a'),
    ...AWKWARD.map((message) => ({ message, details: { responseStatus: '{' } })),
  ].map((status) => ({ responseStatus: toResponseStatus(status, 403) })),
  { userAgent: undefined },
  { annotations: undefined },
  { auditID: '' },
  { impersonatedUser: { username: 'other' } },
  { kind: undefined, apiVersion: undefined },
];

/** Other ways to write the same event. */
const RESPELLINGS = [
  (text, n) => {
    const entries = Object.entries(JSON.parse(text));
    entries.splice((n >> 4) % entries.length, 0, ...entries.splice(n % entries.length, 1));
    return JSON.stringify(Object.fromEntries(entries));
  },
  (text) => JSON.stringify(JSON.parse(text), null, 1).replaceAll('\n', ''),
  (text) => text.replaceAll('&', '\\u0026'),
  (text) => text.replaceAll('/', '\\/'),
  (text) => text.replace('"verb":"u', '"verb":"\\u0075').replace('"username":"d', '"username":"\\u0064'),
  (text) => text.replace(/\}$/, ',"verb":"delete"}'),
];
const DAMAGE = [
  (text, n) => text.slice(0, n % text.length),
  (text, n) => text.slice(n % text.length),
  (text, n) => text.slice(0, n % text.length) + text.slice((n % text.length) + 1),
  ...['"', '\\', '\0', '\n', '}', ',', ' '].map(
    (mark) => (text, n) => text.slice(0, n % text.length) + mark + text.slice(n % text.length),
  ),
  (text) => text + text,
];
const sometimes = (edits) =>
  fc.tuple(rarely(fc.constantFrom(...edits)), fc.noBias(fc.nat())).map(
    ([edit, n]) =>
      (text) =>
        edit ? edit(text, n) : text,
  );

const event = fc
  .tuple(request, rarely(fc.constantFrom(...CHANGES)), sometimes(RESPELLINGS))
  .map(([fields, change, respell]) =>
    respell(JSON.stringify({ ...JSON.parse(new ApiServer(new Random(fields.at)).log(fields)), ...change })),
  );
const toEventList = (events) =>
  `{"kind":"EventList","apiVersion":"audit.k8s.io/v1","metadata":{},"items":[${events.join(',')}]}`;
const line = fc
  .tuple(
    fc.constantFrom('', '', '', 'master-0.example.com '),
    fc.oneof({ weight: 3, arbitrary: event }, fc.array(event, { maxLength: 3 }).map(toEventList)),
    sometimes(DAMAGE),
    fc.constantFrom('\n', '\n', '\n', '\n', '\r\n', '\n\n', ''),
  )
  .map(([prefix, text, damage, end]) => prefix + damage(text) + end);

/** Counts in `chunks` how many were offered to the workers, and how many of those counted. */
const withWorkers = (seen, chunks) => ({
  workers: {
    count: 3,
    chunkBytes: 3000,
    async read(bytes, path, linesBefore) {
      chunks.offered += 1;
      const worker = recorder();
      const result = readAuditChunk(bytes, path, linesBefore, worker.context.sink);
      const keep = () => {
        seen.push(...worker.seen);
        chunks.accepted += 1;
      };
      return result && { ...result, keep };
    },
  },
});

describe('the fast paths for audit lines', () => {
  it('give what the general parser gives', async () => {
    let fastLines = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(line, { maxLength: 6 }), fc.integer({ min: 200, max: 9000 }), async (lines, size) => {
        fastLines += lines.filter((text) => readAuditLine(text, 0, 1, recorder().context) >= 0).length;
        expect(await read(lines.join(''), () => ({}), size)).toEqual(await read(lines.join(''), withoutFastPath));
      }),
      { seed: 7, numRuns: 1500 },
    );
    expect(fastLines).toBeGreaterThan(300);
  });

  it('give the same when other threads take chunks of a log', async () => {
    const chunks = { accepted: 0, offered: 0 };
    const validLine = request.map((fields) => `${new ApiServer(new Random(fields.at)).log(fields)}\n`);
    // An open document swallows what would otherwise be events.
    const other = fc.constantFrom('{"kind":"List","items":[\n', ']}\n', 'kind: Pod\n', 'some prose\n');
    const log = fc.array(fc.oneof({ weight: 25, arbitrary: validLine }, line, other), { minLength: 40, maxLength: 60 });
    await fc.assert(
      fc.asyncProperty(log, fc.integer({ min: 200, max: 4000 }), async (lines, size) => {
        expect(inAnyOrder(await read(lines.join(''), (seen) => withWorkers(seen, chunks), size))).toEqual(
          inAnyOrder(await read(lines.join(''), withoutFastPath)),
        );
      }),
      { seed: 7, numRuns: 150 },
    );
    expect(chunks.accepted).toBeGreaterThan(300);
    expect(chunks.offered - chunks.accepted).toBeGreaterThan(50);
  });

  it("keep a refusal's message once, whichever threads read its repeats", async () => {
    const refusals = Array.from({ length: 100 }, (_, time) => ({
      time,
      code: 500,
      status: { message: `no ${time % 7}` },
    }));
    const log = auditWithStatus(refusals);
    const inChunks = await read(log, (seen) => withWorkers(seen, { accepted: 0, offered: 0 }), 2000);
    expect(inAnyOrder(inChunks)).toEqual(inAnyOrder(await read(log, withoutFastPath)));
    expect(inChunks.seen.filter(({ kind }) => kind === 'refusal')).toHaveLength(3);
  });

  it('read a log of many chunks whole, with true line numbers', async () => {
    const server = new ApiServer(new Random(1));
    const lines = Array.from({ length: 30_000 }, (_, index) =>
      server.log({
        at: START + index * SECOND,
        by: { user: 'u', agent: 'a' },
        object: `pods/n/p${index}`,
        verb: 'create',
      }),
    );
    lines[17_000] = lines[17_000].slice(0, 100);
    const report = await reportOn({ 'audit.log': lines.join('\n') });
    expect(lines.join('').length).toBeGreaterThan(16 << 20);
    expect(report.writes).toBe(29_999);
    expect(report.inputs).toMatchObject([{ records: 29_999, skipped: 1, problems: [{ line: 17_001 }] }]);
  });

  it.each(['get', 'update'])('take a %s as an API server writes it, in a log and in a batch', (verb) => {
    const text = new ApiServer(new Random(1)).log({
      at: START,
      by: { user: 'u', agent: 'a' },
      object: 'pods/n/p',
      verb,
    });
    const item = text.replace('"kind":"Event","apiVersion":"audit.k8s.io/v1",', '');
    const { context } = recorder();
    for (const whole of [`${text}\n`, `node-1 ${text}\r\n`, toEventList([item, item])])
      expect(readAuditLine(whole, 0, 1, context)).toBe(whole.length);
    expect(context.records).toBe(4);
  });
});
