// Each sample as people, terminals and Windows save it: the same result, or what is readable and a warning.
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { SAMPLES, describeStatuses, listContents, read } from './support';

const eachLine = (change) => (text) => text.replace(/^.+$/gm, change);
const utf16 = (text) => Buffer.from(text.replaceAll('\n', '\r\n'), 'utf16le');
const prompt = (start) => (text) => text.replace(/^\$ /gm, () => start);

const WAYS = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'CRLF twice': (text) => text.replaceAll('\n', '\r\r\n'),
  CR: (text) => text.replaceAll('\n', '\r'),
  BOM: (text) => `\ufeff${text}`,
  'UTF-16': (text) => utf16(`\ufeff${text}`),
  'UTF-16 without a mark': utf16,
  'UTF-16, big-endian': (text) => utf16(`\ufeff${text}`).swap16(),
  'gzip of two members': (text) => Buffer.concat([gzipSync(text.slice(0, 99)), gzipSync(text.slice(99))]),
  'a stray zero': (text) => text.replace('\n', '\0\n'),
  colour: eachLine('\x1b[1;32m$&\x1b[0m\x1b[K'),
  'a window title': eachLine('\x1b]0;core@bastion:~\x07$&'),
  quoted: eachLine('> $&'),
  'quoted twice': eachLine('>> $&'),
  bold: eachLine('**$&**'),
  'inline code': eachLine('`$&`'),
  indented: eachLine('    $&'),
  'trailing spaces': eachLine('$&   '),
  'hard spaces': (text) => text.replaceAll('  ', '\u00a0 '),
  'blank lines': (text) => text.replaceAll(/\n(?!Reason: this)/g, '\n\n'),
  'no last line feed': (text) => text.trimEnd(),
  'prose around it': (text) => `Cluster state, Tuesday\n\n${text}\nthanks\n`,
  fenced: (text) => `\`\`\`console\n${text}\`\`\`\n`,
  'fenced tightly': (text) => `\`\`\`${text.trimEnd().replace(/^[a-z]+/, '\n$&')}\`\`\`\n`,
  'from Jira': (text) => `{code:java}${text}{code}\n`,
  bash: prompt('(venv) [core@bastion ocp 4]$ '),
  root: prompt('sh-5.1# '),
  zsh: prompt('ops@laptop ~ % '),
  'oh-my-zsh': prompt('➜  ocp git:(main) '),
  starship: prompt('❯ '),
  fish: prompt('ops@laptop ~/ocp (main)> '),
  PowerShell: (text) => prompt('PS C:\\Users\\Ops Team> ')(text).replace('> oc', '> .\\oc.exe'),
  cmd: prompt('C:\\ocp>'),
  'set -x': prompt('+ '),
  'no prompt': prompt(''),
};

describe.each(Object.entries(SAMPLES))('%s', (_, text) => {
  it('reads the same however it is saved', async () => {
    const clean = await read(text);
    expect([listContents(clean).length > 0, clean.problems]).toEqual([true, []]);
    for (const [way, save] of Object.entries(WAYS))
      expect.soft(listContents(await read(save(text))), way).toEqual(listContents(clean));
  });

  it('gives what came before the cut in a truncated gzip, and says so', async () => {
    const result = await read(gzipSync(text).subarray(0, -6));
    expect([listContents(result), result.problems]).toEqual([
      listContents(await read(text)),
      [expect.stringContaining('cut off')],
    ]);
  });
});

describe('a table', () => {
  const text = SAMPLES['operators.txt'];
  const [command, header, ...rows] = text.trimEnd().split('\n');
  const starts = [...header.matchAll(/\S+/g)].map(({ index }) => index);
  const cells = (line) => starts.map((start, index) => line.slice(start, starts[index + 1]).trim());
  const joined = (join) => [header, ...rows].map((line) => `${join(cells(line))}\n`).join('');

  it.each([
    ['tabs between cells', joined((row) => row.join('\t'))],
    ['tabs for spaces', text.replace(/.{1,8}/g, (part) => (part.length === 8 ? part.replace(/ {2,}$/, '\t') : part))],
    ['Markdown', joined((row) => `| ${row.join(' | ')} |`).replace('\n', '\n|---|---|\n')],
    ['Markdown without edges', joined((row) => row.join(' | '))],
    ['a bold cell', text.replace('False', '**False**')],
    ['a wrapped last word', text.replace(' node', '\nnode').replace(' degraded', '\ndegraded')],
    ['a wrapped message', text.replace(' no pods', '\nno pods')],
    [
      'a warning in the middle',
      text.replace('\ningress', '\nW0304 10:00:00.000000 1 reflector.go:1] watch ended\ningress'),
    ],
  ])('keeps its blank cells with %s', async (_, saved) => {
    const result = await read(saved);
    expect([describeStatuses(result), result.problems]).toEqual([describeStatuses(await read(text)), []]);
  });

  it.each([
    ['collapsed spaces', text.replace(/ +/g, ' '), ['console', 'dns', 'storage'], [3, 6]],
    ['no header', [command, ...rows].join('\n'), ['authentication', 'console', 'storage'], [5]],
    [
      'a cut in the last version',
      text.slice(0, text.lastIndexOf('6.3')),
      ['authentication', 'console', 'dns', 'ingress'],
      [7],
    ],
    [
      'a cut in the last name',
      text.slice(0, text.lastIndexOf('age')),
      ['authentication', 'console', 'dns', 'ingress'],
      [7],
    ],
    ['every line folded', text.replace(/^(.{45})(.+)/gm, '$1\n$2'), [], [6, 9, 11]],
  ])('guesses no cell with %s', async (_, saved, names, lines) => {
    const result = await read(saved);
    expect(describeStatuses(result).map((status) => status.split(' ')[0])).toEqual(names);
    expect(result.problems).toEqual(lines.map((line) => expect.stringMatching(`^${line}: .*oc get co -o json`)));
  });

  it('says so when its line breaks are lost', async () => {
    expect((await read(SAMPLES['csv.txt'].replace(/\s+/g, ' '))).problems).toEqual([
      expect.stringContaining('oc get csv'),
    ]);
  });
});

describe('a damaged document', () => {
  it.each(['operators.yaml', 'operators.json', 'describe.txt'])(
    '%s, cut anywhere, never lacks a version in silence',
    async (name) => {
      const text = SAMPLES[name];
      for (let end = text.indexOf('Available'); end < text.lastIndexOf('4.16.3') + 5; end++) {
        const result = await read(text.slice(0, end));
        expect(result.problems, text.slice(0, end)).not.toEqual([]);
        for (const status of describeStatuses(result))
          expect(status, text.slice(0, end)).toMatch(/^\w+(?: 4[.\d]*)?(?: \w+=\w+)*$/);
      }
    },
  );

  it('is refused as YAML that lost its indentation', async () => {
    const result = await read(SAMPLES['operators.yaml'].replace(/^ +/gm, ''));
    expect([result.facts, result.problems[0]]).toEqual([[], expect.stringMatching(/indentation.*-o json/)]);
  });

  it('reads past the dots where YAML was shortened', async () => {
    const shortened = SAMPLES['operators.yaml']
      .replace('    extension: null\n', '...\n')
      .replace('    extension: null', '    [...]');
    expect(describeStatuses(await read(shortened))).toEqual(describeStatuses(await read(SAMPLES['operators.yaml'])));
  });

  it('does not swallow the document after one that was cut', async () => {
    const [first, second] = JSON.parse(SAMPLES['operators.json']).items.map((item) => JSON.stringify(item, null, 2));
    const result = await read(`${first.split('\n').slice(0, 8).join('\n')}\n${second}`);
    expect([describeStatuses(result), result.problems]).toEqual([
      ['dns 4.16.3 Available=True'],
      ['1: the JSON is cut off at line 8'],
    ]);
  });
});
