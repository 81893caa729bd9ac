// Signs in and out, shares with and without a grant, and opens addresses that fail, in Chromium.
import { beforeAll, expect, it } from 'vitest';
import { findViolations, useBrowser } from '../support/browser';
import { describeWith, serve } from '../support/product';
import { blipsOf } from '../support/stories';
import { button, copyWith, openDialog } from './page-actions';

const TOKENS = { read: 'a-read-token-of-some-length', ingest: 'an-ingest-token-of-some-length' };
const bearer = (token) => ({ authorization: `Bearer ${token}` });
const GRANTED = { from: '2025-03-04T10:02:00Z', to: '2025-03-04T10:08:00Z' };
const GRANTED_TEXT = '2025-03-04 10:02:00 – 10:08:00 UTC';
const GRANT_NOTICE = /This link opens only/;
const TABLE =
  'NAME   VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE\ndns    4.19.1    True        False         False      30d\n';

describeWith(['chromium'], 'access', () => {
  const open = useBrowser();
  let server, grant, lab;
  const post = (path, token, body) =>
    server.get(`/api/v1/clusters/${path}`, { method: 'POST', headers: bearer(token), body });
  beforeAll(async () => {
    server = await serve([], { env: { FLAPSCOPE_READ_TOKEN: TOKENS.read, FLAPSCOPE_INGEST_TOKEN: TOKENS.ingest } });
    lab = `${server.url}/clusters/lab`;
    await post('lab/imports', TOKENS.ingest, blipsOf());
    await post('pasted/imports', TOKENS.ingest, TABLE);
    ({ grant } = await post('lab/grants', TOKENS.read, JSON.stringify(GRANTED)));
  });

  const AS_READER = { extraHTTPHeaders: bearer(TOKENS.read), reducedMotion: 'reduce' };
  const tokenField = (page) => page.getByLabel('Token', { exact: true });
  const waitForCluster = (page) => button(page, 'More actions').waitFor();
  async function signIn(page, token) {
    await tokenField(page).fill(token);
    await button(page, 'Sign in').click();
  }

  it.each([
    ['a reader', AS_READER],
    ['a guest', {}],
  ])('gives %s a grant in a link or an embed only while the box is ticked', async (_, options) => {
    const page = await open(`${lab}?grant=${grant}`, options);
    expect(await copyWith(page, 'Copy link')).not.toContain('grant');
    const dialog = await openDialog(page, 'Share and export');
    const findGrants = async () => {
      const found = [];
      for (const name of ['Copy the link', 'Copy as Markdown', 'Copy the embed'])
        found.push((await copyWith(dialog, name)).includes('grant='));
      return found;
    };
    await dialog.getByLabel(/without a login/).check();
    expect(await findGrants()).toEqual([true, true, true]);
    await dialog.getByLabel(/without a login/).uncheck();
    expect(await dialog.getByLabel('Embed', { exact: true }).count()).toBe(0);
    expect(await findGrants()).toEqual([false, false, false]);
  });

  it('says in the dialog which window a grant opens, which is not the zoom', async () => {
    const zoom = '2025-03-04T10:03:00Z~2025-03-04T10:04:00Z';
    const page = await open(`${lab}?from=${GRANTED.from}&to=${GRANTED.to}&zoom=${zoom}`, AS_READER);
    const dialog = await openDialog(page, 'Share and export');
    const text = await dialog.getByText(/Adds a grant/).innerText();
    expect(text).toContain(`opens ${GRANTED_TEXT}`);
    expect(text).toContain('That is more than the time that the charts show.');
    expect(await findViolations(page)).toEqual([]);
    await dialog.getByLabel(/without a login/).check();
    const guest = await open(await copyWith(dialog, 'Copy the link'));
    const guestDialog = await openDialog(guest, 'Share and export');
    expect(await guestDialog.getByText(/your own grant/).innerText()).toContain(`opens ${GRANTED_TEXT}`);
    expect(await guest.getByText(GRANT_NOTICE).count()).toBe(0);
  });

  it('says that a grant for data without times opens everything until now', async () => {
    const dialog = await openDialog(await open(`${server.url}/clusters/pasted`, AS_READER), 'Share and export');
    expect(await dialog.getByText(/Adds a grant/).innerText()).toContain('opens all data until');
  });

  it.each([
    ['/clusters/lab?last=1m', '“Last 1m” does not apply to it, and is ignored.'],
    ['/embed/clusters/lab/conditions?last=1m', '“Last 1m” does not apply to it, and is ignored.'],
    ['/clusters/lab?from=2025-03-04T10:00:00Z&to=2025-03-04T10:05:00Z', 'is left out.'],
  ])('says that a grant overrides the window of %s', async (path, ending) => {
    const page = await open(`${server.url}${path}&grant=${grant}`);
    const notice = await page.getByText(GRANT_NOTICE).innerText();
    expect(notice).toContain(GRANTED_TEXT);
    expect(notice).toContain(ending);
  });

  it('does not limit a reader by a grant, or say so', async () => {
    const page = await open(`${lab}?last=1m&grant=${grant}`, AS_READER);
    const dialog = await openDialog(page, 'Share and export');
    expect(await dialog.getByText(/Adds a grant/).innerText()).not.toContain(GRANTED_TEXT);
    expect(await page.getByText(GRANT_NOTICE).count()).toBe(0);
  });

  it('leads a guest from a time that the grant does not cover to the one that it does', async () => {
    const page = await open(`${lab}?from=2025-03-04T10:10:00Z&grant=${grant}`);
    expect(await page.getByRole('alert').innerText()).toBe('This share link does not cover that time.');
    await button(page, 'Show the window that the link opens').click();
    await waitForCluster(page);
  });

  it('asks again after a token without the read right', async () => {
    const page = await open(lab);
    await signIn(page, TOKENS.ingest);
    await page.getByText('This needs the read right, and you have only ingest.').waitFor();
    await page.reload();
    await signIn(page, TOKENS.read);
    await waitForCluster(page);
    expect(await tokenField(page).count()).toBe(0);
  });

  it('says that a token was refused, whether it was just typed or is no longer valid', async () => {
    const page = await open(lab);
    await signIn(page, 'not-a-token-of-this-server');
    await page.getByText('The server refused this token.').waitFor();
    expect(await tokenField(page).inputValue()).toBe('not-a-token-of-this-server');
    expect(await button(page, 'Sign out').count()).toBe(0);
    expect(await findViolations(page)).toEqual([]);

    await page.evaluate(() => sessionStorage.setItem('flapscope-token', 'a-token-that-was-rotated'));
    await page.reload();
    expect(await page.getByRole('alert').innerText()).toBe('The server refused your token.');
  });

  it('signs out, and leaves nothing of the cluster on the page', async () => {
    const page = await open(lab);
    await signIn(page, TOKENS.read);
    await waitForCluster(page);
    await button(page, 'Sign out').click();
    expect(await page.getByRole('alert').innerText()).toBe('This needs a token.');
    expect(await page.getByRole('button', { name: /Sign out|More actions/ }).count()).toBe(0);
  });

  it.each([
    ['/no/such/page', 404],
    ['/clusters/missing', 200],
  ])('shows a page with a way on at %s', async (path, status) => {
    const page = await open(null, AS_READER);
    expect((await page.goto(server.url + path)).status()).toBe(status);
    await page.getByRole('heading', { name: 'Not found' }).waitFor();
    expect(await findViolations(page)).toEqual([]);
    await page.getByRole('link', { name: 'Show all clusters' }).click();
    await page.waitForURL(`${server.url}/`);
  });

  it.each([
    ['clusters/lab/summary', {}, 401, 'This needs a token.'],
    ['clusters/lab/summary.png?grant=cut', {}, 401, 'This share link is not valid. Ask for a new one.'],
    ['clusters/%3Cb%3Egone/summary', AS_READER, 404, 'There is no cluster "<b>gone".'],
    ['nothing', {}, 404, 'There is nothing at this address.'],
  ])(
    'says on a page why the embed %s cannot open, and to a program in JSON',
    async (path, options, status, message) => {
      const page = await open(null, options);
      const address = `${server.url}/embed/${path}`;
      expect((await page.goto(address)).status()).toBe(status);
      expect(await page.getByRole('heading').innerText()).toBe('Flapscope cannot show this panel');
      expect(await page.getByRole('main').innerText()).toContain(message);
      expect(await findViolations(page)).toEqual([]);
      const response = await fetch(address, { headers: options.extraHTTPHeaders });
      expect([response.status, (await response.json()).error]).toEqual([status, expect.stringContaining(message)]);
    },
  );

  it('draws the reason in place of a picture that cannot open', async () => {
    const page = await open(`${server.url}/embed/nothing`);
    const loadPicture = async () => {
      const image = Object.assign(new Image(), { src: '/embed/clusters/lab/summary.png' });
      await image.decode();
      return image.naturalWidth;
    };
    const [response, width] = await Promise.all([page.waitForResponse(/summary\.png/), page.evaluate(loadPicture)]);
    expect([response.status(), width]).toEqual([401, 600]);
  });

  it.each([
    ['/no/such/page', '*/*'],
    ['/api/v1/nothing', 'text/html, */*; q=0.2'],
  ])('answers %s in JSON to a program that accepts %s', async (path, accept) => {
    const response = await fetch(server.url + path, { headers: { accept } });
    expect([response.status, await response.json()]).toEqual([404, { error: 'There is nothing at this address.' }]);
  });
});
