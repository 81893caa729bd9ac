// The credentials for a Prometheus or an Alertmanager.
import { unescape } from 'node:querystring';

/** A bearer token comes before the user name and the password in the URL. */
export function buildAuthorization({ username, password }: URL, token: string | undefined): Record<string, string> {
  if (token) return { authorization: `Bearer ${token}` };
  const credentials = Buffer.from(unescape(`${username}:${password}`)).toString('base64');
  return username ? { authorization: `Basic ${credentials}` } : {};
}
