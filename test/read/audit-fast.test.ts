import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ApiServer, Random } from '../../server/demo/simulation';
import { skimAuditLine } from '../../server/read/audit-fast';
import { Reading } from '../../server/read/reading';
import { readText } from '../../server/read/text';
import { SECOND } from '../../shared/time';

const START = Date.UTC(2025, 2, 4) * 1000;

function recorder() {
  const seen = [];
  const note = (each) => seen.push(each);
  return { seen, reading: new Reading('audit.log', { write: note, fact: note, field: note }) };
}

async function read(text, fast, chunkSize = Infinity) {
  const { seen, reading } = recorder();
  const bytes = Buffer.from(text);
  const chunks = [];
  for (let start = 0; start < bytes.length; start += chunkSize) chunks.push(bytes.subarray(start, start + chunkSize));
  const lines = await readText(chunks, reading, fast);
  return { lines, input: reading.finish(), seen };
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
  .map(([given, change, respell]) =>
    respell(JSON.stringify({ ...JSON.parse(new ApiServer(new Random(given.at)).log(given)), ...change })),
  );
const listOf = (events) =>
  `{"kind":"EventList","apiVersion":"audit.k8s.io/v1","metadata":{},"items":[${events.join(',')}]}`;
const line = fc
  .tuple(
    fc.constantFrom('', '', '', 'master-0.example.com '),
    fc.oneof({ weight: 3, arbitrary: event }, fc.array(event, { maxLength: 3 }).map(listOf)),
    sometimes(DAMAGE),
    fc.constantFrom('\n', '\n', '\n', '\n', '\r\n', '\n\n', ''),
  )
  .map(([prefix, text, damage, end]) => prefix + damage(text) + end);

describe('the fast paths for audit lines', () => {
  it('give what the plain parser gives', async () => {
    let skimmed = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(line, { maxLength: 6 }), fc.integer({ min: 200, max: 9000 }), async (lines, size) => {
        skimmed += lines.filter((text) => skimAuditLine(text, 0, 1, recorder().reading) >= 0).length;
        expect(await read(lines.join(''), true, size)).toEqual(await read(lines.join(''), false));
      }),
      { seed: 7, numRuns: 1500 },
    );
    expect(skimmed).toBeGreaterThan(300);
  });

  it.each(['get', 'update'])('take a %s as an API server writes it, in a log and in a batch', (verb) => {
    const text = new ApiServer(new Random(1)).log({
      at: START,
      by: { user: 'u', agent: 'a' },
      object: 'pods/n/p',
      verb,
    });
    const item = text.replace('"kind":"Event","apiVersion":"audit.k8s.io/v1",', '');
    const { reading } = recorder();
    for (const whole of [`${text}\n`, `node-1 ${text}\r\n`, listOf([item, item])])
      expect(skimAuditLine(whole, 0, 1, reading)).toBe(whole.length);
    expect(reading.records).toBe(4);
  });
});
