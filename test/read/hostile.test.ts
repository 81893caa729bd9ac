import fc from 'fast-check';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { LimitError } from '../../server/read/io/read-limits';
import { reportOn } from '../support/judge';
import { SAMPLES, read, tar, zip } from './support';

const texts = Object.values(SAMPLES);
const TOKENS = [
  ...'{}[]":,-|>*&#\t\r\n\\ \0\u00a0'.split(''),
  '\ud800',
  '\\ud800',
  '1e999',
  '-1',
  '__proto__',
  '---\n',
  '...\n',
  '!!set ',
];
const index = fc.nat(5000);
const piece = fc.oneof(
  fc.constantFrom('', ...TOKENS),
  fc
    .tuple(fc.constantFrom(...texts), index, fc.nat(200))
    .map(([text, from, length]) => text.substr(from % text.length, length)),
);
const mangledText = fc
  .tuple(fc.constantFrom(...texts), fc.array(fc.tuple(index, fc.nat(30), piece), { minLength: 1, maxLength: 6 }))
  .map(([sample, edits]) =>
    edits.reduce(
      (text, [at, length, insert]) =>
        text.slice(0, at % sample.length) + insert + text.slice((at % sample.length) + length),
      sample,
    ),
  );

/** Well-formed JSON in which one value is of another type or size. */
const mangledJson = fc
  .tuple(
    fc.constantFrom(...Object.keys(SAMPLES).filter((name) => /\.jsonl?$/.test(name))),
    fc.nat(70),
    fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom(1e300, -1, 0.5, '\ud800', [null], { toString: 1 }, '9999-12-31T23:59:59Z'),
    ),
  )
  .map(([name, place, value]) => {
    let seen = 0;
    const documents = name.endsWith('l') ? SAMPLES[name].trim().split('\n') : [SAMPLES[name]];
    return documents
      .map((text) => JSON.stringify(JSON.parse(text, (_, old) => (seen++ === place ? value : old))))
      .join('\n');
  });

/** The store takes only UTF-8 and whole microseconds. */
async function expectStorable(content) {
  const { facts, writes } = await read(content).catch((error) => {
    if (error instanceof LimitError) return { facts: [], writes: [] };
    throw error;
  });
  for (const { at } of [...facts, ...writes]) expect(at === null || Number.isSafeInteger(at)).toBe(true);
  JSON.stringify([facts, writes], (_, value) =>
    typeof value === 'string' && !value.isWellFormed() ? expect.fail(value) : value,
  );
}

const seeded = (numRuns) => ({
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: numRuns * Number(process.env.FUZZ_SCALE ?? 1),
});

describe('fuzzing', () => {
  it('survives mangled text', () => fc.assert(fc.asyncProperty(mangledText, expectStorable), seeded(3000)));

  it('survives values of the wrong type', () => fc.assert(fc.asyncProperty(mangledJson, expectStorable), seeded(1500)));

  it('survives mangled archives', async () => {
    const inner = { a: SAMPLES['operators.yaml'], b: gzipSync(SAMPLES['audit.jsonl']) };
    const archives = [
      await tar({ ...inner, c: zip(inner) }),
      gzipSync(await tar(inner)),
      zip({ ...inner, c: await tar(inner) }),
    ];
    const edits = fc.array(fc.tuple(index, fc.nat(255)), { minLength: 1, maxLength: 4 });
    const survives = (archive, changes) => {
      const bytes = Buffer.from(archive);
      for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
      return expectStorable(bytes);
    };
    await fc.assert(fc.asyncProperty(fc.constantFrom(...archives), edits, survives), seeded(400));
  });

  it('stores and judges whatever was read', () => {
    const inputs = fc.array(fc.oneof(mangledText, mangledJson), { minLength: 50, maxLength: 50 });
    const judged = async (files) => {
      expect((await reportOn({ ...files })).schema).toBe(1);
    };
    return fc.assert(fc.asyncProperty(inputs, judged), { ...seeded(10), endOnFailure: true });
  });
});

// A pattern or loop that is worse than linear needs many minutes for a megabyte, and so meets the test's time limit.
describe('a megabyte of repeats', () => {
  const repeated = (unit) => unit.repeat(Math.ceil(1e6 / unit.length));
  const numbered = (unit) => Array.from({ length: 1e6 / unit(0).length }, (_, n) => unit(n)).join('');
  const starts = [
    '',
    'NAME  VERSION  AVAILABLE  PROGRESSING  DEGRADED\n',
    'kind: x\na: ',
    'Name: a\n',
    'Failing=True:\n ',
    'Mar 04 10:05:00.558 E clusteroperator/a ',
    'Status for clusteroperator/a changed: ',
  ];

  it.each([
    ' ',
    '\t',
    'a',
    'a/',
    'a ',
    '"',
    '\\"',
    '{"',
    '{"a":1},',
    '*',
    '\x1b[',
    'A= ',
    '1',
    'True ',
    ',A set to True ("',
  ])('of %j ends', async (unit) => {
    for (const start of starts) await expectStorable(start + repeated(unit));
  });

  it.each(Object.keys(SAMPLES))('of %s in one line ends', (name) =>
    expectStorable(repeated(SAMPLES[name].replaceAll('\n', ' '))),
  );

  it.each([
    ['conflicts', numbered((n) => `Operation cannot be fulfilled on pods "p${n}": the object has been modified `)],
    ['lists', `{${repeated('"items":[],')}"a":1}`],
    [
      'owners in a long namespace',
      `{"kind":"Pod","metadata":{"name":"a","namespace":"${repeated('a')}","ownerReferences":[${repeated('{"uid":"1234567890123456789012345"},')}{}]}}`,
    ],
    [
      'samples of a long label',
      SAMPLES['prometheus.json']
        .replace('"dns"', `"dns","reason":"${repeated('a')}"`)
        .replace('[[', `[${numbered((n) => `[${1e9 + n},"1"],`)}[`),
    ],
  ])('of %s ends', (_, text) => expectStorable(text));
});
