// Holds the fast paths for YAML equal to the general code.
import fc from 'fast-check';
import { dump, load } from 'js-yaml';
import { expect, it } from 'vitest';
import { LIMITS } from '../../server/read/io/read-limits';
import { stripMarkup } from '../../server/read/text/pasted-text';
import { PARSER_OPTIONS, tryParsePrintedYaml } from '../../server/read/text/printed-yaml';

const seeded = (numRuns) => ({ seed: Number(process.env.FUZZ_SEED ?? 1), numRuns });
const joinSome = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength }).map((chosen) => chosen.join(''));

const WORDS = ['a', 'name', 'dns default', 'f:spec', 'k:{"type":"Ready"}', '10.0.0.1', '--v=2', '/bin', '$(HOME)'];
const NOT_STRINGS = ['true', 'False', 'null', 'NULL', '~', '0', '7', '007', '-1', '1.5', '1e3', '0x1F', '0o7', '0b1'];
const ODD_VALUES = ['1_000', '.inf', '.5', '12345678901234567890', '{}', '[]', '[a]', '__proto__', '<<', '---', '...'];
const SYNTAX = [': ', '- ', ' #', '&a ', '*a', '!!str ', '|-', '|+', '|2', '>-', '? ', "''", '\\n', '\n', '\n\n', '  '];
const CHARACTERS = Array.from(' :-.#"\'\\|>{}[],%@`e_+\t\r\0\x7f\x85\u00a0é\u2028\ufeff');
const PIECES = [...WORDS, ...NOT_STRINGS, ...ODD_VALUES, ...SYNTAX, ...CHARACTERS];

const word = fc.constantFrom(...WORDS);
const sentence = fc.array(word, { minLength: 1, maxLength: 8 }).map((words) => words.join(' '));
const scalar = fc.oneof(sentence, joinSome(PIECES, 4), fc.integer(), fc.constantFrom(true, false, null));
const key = fc.constantFrom('a', 'name', 'f:spec', 'k:{"type":"Ready"}', '.', 'app.kubernetes.io/name', 'toString');
const { mapping, list } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, scalar, tie('mapping'), tie('list')),
  mapping: fc.dictionary(key, tie('value'), { maxKeys: 3 }),
  list: fc.array(fc.oneof(scalar, tie('mapping')), { maxLength: 3 }),
}));
const style = fc.record({
  noArrayIndent: fc.boolean(),
  quotingType: fc.constantFrom('"', "'"),
  lineWidth: fc.constantFrom(30, -1),
});
const edit = fc.tuple(fc.nat(), fc.nat(2), joinSome(PIECES, 2));
const applyEdit = (text, [at, length, inserted]) =>
  text.slice(0, at % (text.length + 1)) + inserted + text.slice((at % (text.length + 1)) + length);
const damagedDocument = fc
  .tuple(fc.oneof(mapping, list), style, fc.array(edit, { maxLength: 2 }))
  .map(([value, options, edits]) => edits.reduce(applyEdit, dump(value, options).slice(0, -1)));

/** An entry whose value goes on in further lines, as `oc` wraps a long one, in each kind of place. */
const wrappedEntry = fc
  .tuple(
    fc.constantFrom('a: ', '- ', '- a: ', 'b:\n- ', 'b:\n  a: ', 'b:\n- a: ', 'b:\n  - '),
    fc.constantFrom(['', ''], ['"', '"'], ["'", "'"], ['|\n    ', ''], ['|+\n    ', ''], ['>2-\n    ', '']),
    fc.array(fc.oneof(word, word, joinSome(PIECES, 2)), { minLength: 1, maxLength: 3 }),
    fc.constantFrom('\n    ', '\n    ', '\n  ', '\n ', '\n', '\n\n    ', ' \n    '),
    fc.constantFrom('', '\n', '\n\n', '\nc: 1', '\n\nc: 1', '\n  c: 1', '\n- c', '\n  - c', '\n# c'),
  )
  .map(([place, [open, close], lines, lineBreak, after]) => place + open + lines.join(lineBreak) + close + after);

const oddKey = fc.tuple(fc.constantFrom('', '- '), joinSome(PIECES, 3)).map(([dash, text]) => `${dash}${text}: a`);

it.each([
  ['printed and then damaged', damagedDocument, 0.3],
  ['wrapped', wrappedEntry, 0.2],
  ['given odd keys', oddKey, 0.05],
])('the fast path gives what the general parser does, or declines, for YAML that is %s', (_, texts, minShare) => {
  const options = seeded(5000);
  let accepted = 0;
  const isSame = (text) => {
    const value = tryParsePrintedYaml(text.split('\n'));
    if (value === undefined) return;
    accepted += 1;
    const expected = load(text, PARSER_OPTIONS);
    expect([value, JSON.stringify(value)]).toStrictEqual([expected, JSON.stringify(expected)]);
  };
  fc.assert(fc.property(texts, isSame), options);
  expect(accepted / options.numRuns).toBeGreaterThan(minShare);
});

it('the fast path leaves the limit on nesting to the general parser', () => {
  const lines = Array.from({ length: LIMITS.nesting + 1 }, (_, depth) => `${' '.repeat(depth)}a:`);
  expect([tryParsePrintedYaml(lines), tryParsePrintedYaml(lines.slice(0, 2))]).toEqual([undefined, { a: { a: null } }]);
});

it('a line that is not searched for markup has none', () => {
  const markup = ['\x1b[0m', '> ', '```', '~~~', '{code}', '{noformat}', '<pre>', '</pre>', '**', '*', '\u200b'];
  const line = joinSome([...markup, ...WORDS, ...CHARACTERS], 4);
  // A zero is removed before all else, and makes the whole search run.
  const isSame = (text) => {
    expect(stripMarkup(text)).toBe(stripMarkup(`${text}\0`));
  };
  fc.assert(fc.property(line, isSame), seeded(5000));
});
