import { range } from 'es-toolkit';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { ApiServer, Random } from '../../server/demo/simulation';
import { LineScanner } from '../../server/read/audit/scanner/scan-lines';
import { ReadContext } from '../../server/read/read-context';
import { readText } from '../../server/read/text/split-text';
import { PlainRows } from '../../server/store/plain-rows';
import { FORMER_REQUEST_COLUMNS, WRITE_COLUMNS, visitFormerRequest, visitWrite } from '../../server/store/schema';
import { hash } from '../../shared/lib/hash';
import { compareText } from '../../shared/lib/lists';
import { SECOND } from '../../shared/lib/time';
import { reportOn } from '../support/judge';
import { forbidden, heldByBudget, toResponseStatus } from '../support/refusals';

const START = Date.UTC(2025, 2, 4) * 1000;
const BY = { user: 'u', agent: 'a' };
const logEvent = (fields, change = {}) =>
  JSON.stringify({
    ...JSON.parse(
      new ApiServer(new Random(1)).log({ at: START, by: BY, object: 'pods/n/p', verb: 'update', ...fields }),
    ),
    ...change,
  });

/** Collects a table's rows as a spool holds them, whether they come encoded or as objects. */
function createTable(columns, visitRow) {
  const rows = [];
  const addRows = (bytes) => rows.push(...Buffer.from(bytes).toString().split('\n').slice(0, -1));
  const encoder = new PlainRows(visitRow, addRows);
  const add = (row) => (encoder.add(row) ? encoder.flush() : rows.push(JSON.stringify(row)));
  return { fields: columns.map(({ field }) => field), rows, addRows, add };
}

function createRecorder(path = 'audit.log', options = {}) {
  const writes = createTable(WRITE_COLUMNS, visitWrite);
  const formerRequests = createTable(FORMER_REQUEST_COLUMNS, visitFormerRequest);
  const [others, times, parsedWrites] = [[], [], []];
  const sink = {
    write(write) {
      parsedWrites.push(write);
      times.push(write.at);
      writes.add(write);
      for (const formerRequest of write.formerRequests) formerRequests.add({ ...write, formerRequest });
    },
    fact: (fact) => others.push(fact),
    field: (field) => others.push(field),
    plainWrites: { writes, formerRequests, extendSpan: (at) => times.push(at) },
  };
  // The store takes rows in any order.
  const listStored = () => ({
    writes: writes.rows.toSorted(compareText),
    formerRequests: formerRequests.rows.toSorted(compareText),
    others,
    times,
  });
  return { context: new ReadContext(path, sink, options), parsedWrites, listStored };
}

async function read(text, { useScanner = true, chunkBytes = Infinity, path, options } = {}) {
  const { context, parsedWrites, listStored } = createRecorder(path, options);
  const bytes = Buffer.from(text);
  const chunks = [];
  for (let start = 0; start < bytes.length; start += chunkBytes) chunks.push(bytes.subarray(start, start + chunkBytes));
  const end = await readText(chunks, context, { useScanner }).catch((error) => error.message);
  return { result: { end, input: context.finish(), ...listStored() }, parsedWrites };
}

/** Returns what the scanner gave, and how many of the writes it encoded itself. */
async function expectSameAsPlainParser(text, settings = {}) {
  const { result, parsedWrites } = await read(text, settings);
  expect(result).toEqual((await read(text, { ...settings, useScanner: false, chunkBytes: Infinity })).result);
  return { ...result, encoded: result.writes.length - parsedWrites.length };
}

function isScanned(text) {
  const scanner = new LineScanner(Buffer.from(text), createRecorder().context);
  const end = scanner.readLine(0, 1);
  scanner.finish();
  return end !== null;
}

function getCell(row, name) {
  return row.split('\t')[WRITE_COLUMNS.findIndex(({ field }) => field === name)];
}

const ESCAPED = ['a"b', 'a\\b', 'tab\t', '\ud800', '","verb":"delete', '{"verb":"update"}'];
const NOT_ASCII = ['é😀', 'a\u00a0b', 'a\u200bb', '\ufeff'];
const AWKWARD = [
  ...ESCAPED,
  ...NOT_ASCII,
  '&<',
  '',
  ']}',
  '\x7f',
  '0',
  'a?b',
  'a%2Fb',
  'x/leader-election',
  'long'.repeat(600),
];
const word = fc.oneof(
  { weight: 12, arbitrary: fc.constantFrom('dns', 'leader', 'web') },
  fc.constantFrom(...AWKWARD),
  fc.stringMatching(/^[ -~]{0,40}$/),
);
const rarely = (arbitrary) => fc.oneof({ weight: 5, arbitrary: fc.constant(undefined) }, arbitrary);
const request = fc.record({
  at: fc.integer({ min: START, max: START + 4000 * SECOND }),
  by: fc.record({ user: word, agent: word }),
  object: fc
    .tuple(
      fc.constantFrom('configmaps', 'deployments.apps', 'leases.coordination.k8s.io', 'namespaces', 'nodes', 'secrets'),
      word,
      word,
    )
    .map((parts) => parts.join('/')),
  verb: fc.constantFrom('get', 'list', 'watch', 'create', 'update', 'patch', 'delete', 'deletecollection', 'post', ''),
  subresource: rarely(fc.constantFrom('status', 'scale', 'token')),
  code: fc.constantFrom(200, 201, 200, 404, 409, 422, 0),
  query: rarely(
    fc.constantFrom(
      'dryRun=All',
      'force=true&fieldManager=a%20b',
      'fieldManager="x"',
      'fieldManager=a+b&force=true',
      'timeout=5s',
      'dryRun=',
    ),
  ),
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
  ...['2025-03-04T00:00:60.000000Z', '2025-03-04T00:00:1x.000000Z', '2025-03-04T00:00:01.5+01:00', 7, null].map(
    (stageTimestamp) => ({ stageTimestamp }),
  ),
  { requestReceivedTimestamp: '2025-03-05T00:00:00.000000Z' },
  ...[undefined, null, 'ResponseStarted', 'Panic'].map((stage) => ({ stage })),
  ...[undefined, 'name', { username: 7 }, { username: '' }, [{ username: 'a' }]].map((user) => ({
    user,
    username: 'b',
  })),
  ...['200', 2e3, -20, 1.5, null].map((code) => ({ responseStatus: { code }, code: 201 })),
  ...['0', '', 12].map((resourceVersion) => ({ objectRef: { resource: 'pods', resourceVersion } })),
  ...[null, [], { name: 'only' }].map((objectRef) => ({ objectRef })),
  ...['EventList', 'Pod', 5].map((kind) => ({ kind })),
  { auditID: 5 },
  { items: [{ verb: 'update' }] },
  { requestObject: { dryRun: ['All'] } },
  { requestObject: { metadata: { annotations: { 'control-plane.alpha.kubernetes.io/leader': null } } } },
  { requestObject: [{ op: 'remove', path: '/a' }], responseObject: undefined },
  ...[{ kind: 'Status' }, { kind: 'Pod', spec: { a: 1 } }, 'cut', []].map((responseObject) => ({
    requestObject: { spec: { a: 2 } },
    responseObject,
  })),
  { other: [0, -1.5e-7, 1e21, true, false, null, {}, [], [[{ '': '' }]]] },
];

const reverseKeys = (object) => Object.fromEntries(Object.entries(object).toReversed());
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
  (text) => JSON.stringify(JSON.parse(text), null, '\t').replaceAll('\n', ' '),
  (text) =>
    JSON.stringify(JSON.parse(text), (_, value) => (value?.constructor === Object ? reverseKeys(value) : value)),
  ...['"verb":"delete"', '"user":{}', '"objectRef":{"resource":"pods"}', '"ver\\u0062":"patch"', '"level":1'].map(
    (member) => (text) => text.replace(/\}$/, `,${member}}`),
  ),
  (text) => text.replace('"name":', '"n\\u0061me":').replace('"Status"', '"St\\u0061tus"'),
  (text, n) => text.replace(/\}$/, `,"deep":${'['.repeat(90 + (n % 20))}${']'.repeat(90 + (n % 20))}}`),
];
const DAMAGE = [
  (text, n) => text.slice(0, n % text.length),
  (text, n) => text.slice(n % text.length),
  (text, n) => text.slice(0, n % text.length) + text.slice((n % text.length) + 1),
  ...['"', '\\', '\0', '\n', '}', ',', ' ', '\r', '\t', '\u00a0', '\u200b'].map(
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
  .tuple(request, fc.option(fc.constantFrom(...CHANGES), { freq: 2 }), sometimes(RESPELLINGS))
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

/** Puts bytes that are no valid UTF-8 into the text. */
const invalidBytes = fc.tuple(
  rarely(fc.constantFrom([0xff], [0xc2], [0xe2, 0x80], [0xed, 0xa0, 0x80])),
  fc.noBias(fc.nat()),
);
const log = fc.tuple(fc.array(line, { maxLength: 6 }), invalidBytes).map(([lines, [invalid = [], n]]) => {
  const bytes = Buffer.from(lines.join(''));
  const at = n % (bytes.length + 1);
  return Buffer.concat([bytes.subarray(0, at), Buffer.from(invalid), bytes.subarray(at)]);
});
const settings = fc.record({
  chunkBytes: fc.integer({ min: 50, max: 9000 }),
  path: rarely(fc.constant('é.log')),
  options: rarely(fc.constant({ live: true, notAfter: START + 2000 * SECOND, linesBefore: 2 ** 33 })),
});

describe('the scanner for audit lines', () => {
  it('gives what the plain parser gives', async () => {
    let encodedWrites = 0;
    await fc.assert(
      fc.asyncProperty(log, settings, async (bytes, own) => {
        encodedWrites += (await expectSameAsPlainParser(bytes, own)).encoded;
      }),
      { seed: 7, numRuns: 3000 },
    );
    expect(encodedWrites).toBeGreaterThan(300);
  });

  it('takes a line exactly if it is valid JSON', () => {
    const token = fc.constantFrom(
      ...'{ } [ ] , : " "" "a" "a": \\ \\u \\n \\x 00e9 g 0 1 - + . e E true false null nul'.split(' '),
      ...' \t\r\0\x1f\x7f\f\u00a0'.split(''),
    );
    const tokens = fc.array(token, { maxLength: 5 }).map((parts) => parts.join(''));
    const edited = fc
      .tuple(fc.json({ maxDepth: 3 }), fc.nat(), fc.nat(2), tokens)
      .map(
        ([json, n, removed, added]) => json.slice(0, n % json.length) + added + json.slice((n % json.length) + removed),
      );
    const isJson = (text) => {
      try {
        return Boolean(JSON.parse(text));
      } catch {
        return false;
      }
    };
    fc.assert(
      fc.property(
        fc.oneof(
          tokens,
          edited,
          fc.json(),
          tokens.map((text) => `"${text}"`),
        ),
        (value) => {
          const text = `{"auditID":"a","other":[${value.toWellFormed()}]}`;
          expect(isScanned(text)).toBe(isJson(text));
        },
      ),
      { seed: 7, numRuns: 20_000 },
    );
  });

  it('notices each byte that is lost from an event, or zeroed', async () => {
    const text = logEvent({ body: { spec: { replicas: 10, paused: true } }, code: 409 });
    const lines = range(text.length).flatMap((at) =>
      ['', '\0'].map((mark) => text.slice(0, at) + mark + text.slice(at + 1)),
    );
    expect((await expectSameAsPlainParser(lines.join(`\n${text}\n`))).input.skipped).toBeGreaterThan(100);
  });

  it('hashes a request as released stores have it', async () => {
    const change = { auditID: 'id-1', requestURI: '/api/v1/pods/p?timeout=5s', user: { username: 'alice' } };
    const { writes, formerRequests, encoded } = await expectSameAsPlainParser(logEvent({}, change));
    const [request, former] = ['/p', '/p?timeout=5s'].map((end) => hash(`id-1 update /api/v1/pods${end} alice`));
    expect([encoded, getCell(writes[0], 'request')]).toEqual([1, String(request)]);
    expect(formerRequests).toEqual([`${getCell(writes[0], 'at')}\t${request}\t${former}`]);
  });

  it.each([
    ['in the order of an API server', (text) => text],
    ['in another order', (text) => JSON.stringify(reverseKeys(JSON.parse(text)))],
    ['in a batch', (text) => toEventList([text])],
  ])('keeps special spaces in a name, %s, and knows the hash without them', async (_, respell) => {
    const username = 'a\u00a0b\u200bc';
    const text = respell(logEvent({}, { auditID: 'id-1', requestURI: '/p', user: { username } }));
    await expectSameAsPlainParser(text);
    const [{ user, request, formerRequests }] = (await read(text)).parsedWrites;
    expect([user, request]).toEqual([username, hash(`id-1 update /p ${username}`)]);
    expect(formerRequests).toContain(hash('id-1 update /p a bc'));
  });

  it.each([
    ['a deep body', `${'['.repeat(20_000)}${']'.repeat(20_000)}`],
    ['a long line', JSON.stringify('x'.repeat(5 << 20))],
    ['a line that is too long for it', JSON.stringify('x'.repeat(9 << 20))],
  ])('loses no write to %s', async (_, value) => {
    const text = logEvent({});
    const lines = [text, text.replace(/\}$/, `,"other":${value}}`), text];
    expect((await expectSameAsPlainParser(lines.join('\n'), { chunkBytes: 1 << 20 })).writes).toHaveLength(3);
  });

  it('encodes each write of a large batch', async () => {
    const events = Array.from({ length: 5000 }, (_, index) => logEvent({ at: START + index, query: 'timeout=5s' }));
    expect((await expectSameAsPlainParser(toEventList(events))).encoded).toBe(5000);
  });

  it('reads a log of many chunks whole, with true line numbers', async () => {
    const server = new ApiServer(new Random(1));
    const lines = Array.from({ length: 30_000 }, (_, index) =>
      server.log({
        at: START + index * SECOND,
        by: BY,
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

  it.each([
    ['a read', { verb: 'get', body: { spec: {} } }],
    ['a write', {}],
    ['the renewal of a lease', { object: 'leases.coordination.k8s.io/n/l', body: { spec: {} } }],
  ])('parses nothing of %s, in a log and in a batch', async (_, fields) => {
    const text = logEvent(fields);
    const item = logEvent(fields, { kind: undefined, apiVersion: undefined });
    const lines = `${text}\nnode-1 ${text}\r\n${toEventList([item, item])}`;
    const parse = vi.spyOn(JSON, 'parse');
    const { result } = await read(lines);
    const parsedObjects = parse.mock.calls.filter(([json]) => json.startsWith('{'));
    parse.mockRestore();
    expect([result.input.records, parsedObjects]).toEqual([4, []]);
  });
});
