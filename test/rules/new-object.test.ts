import { expect, it } from 'vitest';
import { auditLog } from '../../server/demo/simulation';
import { SECOND, toRfc3339 } from '../../shared/lib/time';
import { reportOn } from '../support/judge';
import { OLM, T0, auditOf } from '../support/stories';

it.each([
  [119, 'info'],
  [121, 'warning'],
])('takes conflicts that end %i s after their object was created as %s', async (end, severity) => {
  const metadata = { name: 'app', namespace: 'shop', creationTimestamp: toRfc3339(T0) };
  const refused = Array.from({ length: 10 }, (_, index) => ({
    at: T0 + (end - index) * SECOND,
    by: OLM,
    object: 'services/shop/app',
    code: 409,
  }));
  const { findings } = await reportOn({
    object: JSON.stringify({ apiVersion: 'v1', kind: 'Service', metadata }),
    audit: auditLog(refused) + auditOf({}),
  });
  expect(findings).toMatchObject([{ kind: 'conflict-storm', severity }]);
});
