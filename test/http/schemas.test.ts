// The pages and the OpenAPI document trust the schemas, so the server's answers must fit them exactly.
import { expect, it } from 'vitest';
import { ROUTE_SPECS } from '../../shared/api/route-schemas';
import { ROUTES, routeUrl } from '../../shared/api/routes';
import { serve } from '../support/product';

it('answers each JSON route as its schema says', async () => {
  const server = await serve(['--demo']);
  const { findings } = await server.get(routeUrl('report', { cluster: 'demo' }));
  const [, other] = await server.get(routeUrl('clusters'));
  const { id, operator, object } = findings.find(({ kind }) => kind === 'write-fight');
  const params = { cluster: 'demo', name: operator, key: object, id, before: 'demo', after: other.name };
  const routes = Object.entries(ROUTE_SPECS).filter(
    ([name, route]) => ROUTES[name].method === 'get' && route.response.parse,
  );
  expect(routes.length).toBeGreaterThan(9);
  for (const [name, { response }] of routes) {
    const answer = await server.get(routeUrl(name, name === 'fleetFinding' ? { kind: 'write-fight', object } : params));
    expect(response.parse(answer), name).toEqual(answer);
  }
});
