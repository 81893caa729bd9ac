// Tests who is named as the author of a note, and how reports give and mask the name.
import { expect, it } from 'vitest';
import { serve } from '../support/product';
import { blipsOf } from '../support/stories';

const HEADER = 'x-forwarded-email';
const TRUSTING = ['--proxy-header', HEADER];
const TOKEN = 'an-admin-token-of-some-length';
const WITH_TOKEN = { authorization: `Bearer ${TOKEN}` };
const AT = '2025-03-04T10:05:00Z';
const ADA = 'ada@example.com';

async function serveCluster(args) {
  const server = await serve(args, { env: { FLAPSCOPE_ADMIN_TOKEN: TOKEN } });
  const send = (path, body, headers) => server.get(`/api/v1/clusters/lab/${path}`, { method: 'POST', headers, body });
  await send('imports', blipsOf(), WITH_TOKEN);
  return {
    addPin: (pin, headers) => send('pins', JSON.stringify(pin), headers),
    readReport: async (query) =>
      (await fetch(`${server.url}/api/v1/clusters/lab/report?${query}`, { headers: WITH_TOKEN })).text(),
  };
}

it.each([
  ['no proxy is trusted', []],
  ["the request is not from the proxy's address", [...TRUSTING, '--proxy-address', '127.0.0.2']],
  ['another header is trusted', ['--proxy-header', 'x-remote-user']],
])('takes no author from the header or the body if %s', async (_, args) => {
  const { addPin } = await serveCluster(args);
  const note = await addPin({ at: AT, text: 'Restarted', author: ADA }, { ...WITH_TOKEN, [HEADER]: ADA });
  expect([note.text, note.author]).toEqual(['Restarted', undefined]);
});

it("names the proxy's user, and keeps the same words of two people apart", async () => {
  const { addPin, readReport } = await serveCluster(TRUSTING);
  const note = { at: AT, text: 'Seen', author: 'someone else' };
  const inUtf8 = Buffer.from('josé@example.com').toString('latin1');
  for (const user of [ADA, ADA, inUtf8]) await addPin(note, { [HEADER]: user });
  await addPin({ ...note, at: '2025-03-04T10:01:00Z' }, WITH_TOKEN);
  const keptWindow = await addPin({ from: AT, to: AT }, { [HEADER]: ADA });
  expect(Object.keys(keptWindow)).toEqual(['id', 'from', 'to', 'at', 'text']);
  expect(JSON.parse(await readReport('')).notes).toEqual([
    { at: '2025-03-04T10:01:00Z', text: 'Seen' },
    { at: AT, text: 'Seen', author: ADA },
    { at: AT, text: 'Seen', author: 'josé@example.com' },
  ]);
  expect(JSON.parse(await readReport('from=2025-03-04T10:06:00Z'))).not.toHaveProperty('notes');
});

it('gives the author in each export as text, and masks every author', async () => {
  const { addPin, readReport } = await serveCluster(TRUSTING);
  await addPin({ at: AT, text: 'Asked *grace.hopper*\n# why' }, { [HEADER]: 'lovelace' });
  await addPin({ at: '2025-03-05T10:00:00Z', text: 'Outside the window' }, { [HEADER]: 'grace.hopper@example.com' });
  const expected = {
    json: '"author":"lovelace"',
    html: '"author":"lovelace"',
    markdown: `- ${AT}, \`lovelace\`: Asked \\*grace.hopper\\* \\# why\n`,
    text: `  ${AT}, lovelace: Asked *grace.hopper* # why\n`,
  };
  for (const [format, text] of Object.entries(expected)) {
    const query = `to=2025-03-04T11:00:00Z&format=${format}`;
    expect(await readReport(query)).toContain(text);
    const masked = await readReport(`${query}&mask=true`);
    expect([/Asked \\?\*user-\d/.test(masked), /lovelace|hopper/.test(masked)], format).toEqual([true, false]);
  }
});
