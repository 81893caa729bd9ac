// Tests the two headers in which oauth-proxy names a user.
import { expect, it } from 'vitest';
import { serve } from '../support/product';

/** oauth-proxy's headers for a user who has logged in. */
const loggedInAs = (name) => ({ headers: { 'x-forwarded-user': name.split('@')[0], 'x-forwarded-email': name } });

it.each([
  ['x-forwarded-user', 'bob', [true, true], [expect.stringContaining('Use --proxy-header X-Forwarded-Email')]],
  ['X-Forwarded-Email', 'bob@example.com', [true, false], []],
  ['X-Forwarded-Email', 'bob', [false, false], [expect.stringContaining('--proxy-admin bob has no @')]],
  ['X-Remote-User', 'bob', [false, false], []],
])('with %s and the admin %s, admits and warns as it should', async (header, admin, admitted, warnings) => {
  const server = await serve(['--proxy-header', header, '--proxy-admin', admin]);
  const isAdmin = async (name) => (await server.get('/api/v1/server', loggedInAs(name))).rights.includes('admin');
  expect([await isAdmin('bob@example.com'), await isAdmin('bob@example.org')]).toEqual(admitted);
  const log = (await server.stop()).stderr.trim().split('\n');
  const entries = log.map((line) => JSON.parse(line));
  expect(entries.filter(({ level }) => level === 'warn').map(({ msg }) => msg)).toEqual(warnings);
});
