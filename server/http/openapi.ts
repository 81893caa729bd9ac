import { z } from 'zod';
import { ROUTE_SPECS, type RouteSpec } from '../../shared/api/route-schemas';
import { ROUTES, type RouteName } from '../../shared/api/routes';

const schemaOf = (schema: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema => {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return rest;
};

function contentOf(body: NonNullable<RouteSpec['body']> | string, io: 'input' | 'output'): object {
  if (body instanceof z.ZodType) return { 'application/json': { schema: schemaOf(body, io) } };
  return Object.fromEntries([body].flat().map((type) => [type, {}]));
}

function operationOf(name: string, route: RouteSpec, path: string): object {
  const query = schemaOf(route.query, 'input');
  const failure = { description: 'What went wrong', content: contentOf(z.object({ error: z.string() }), 'output') };
  return {
    operationId: name,
    summary: route.summary,
    'x-right': route.right,
    security:
      route.right === 'none' ? [] : [{ bearer: [] }, { basic: [] }, ...(route.grantable ? [{ grant: [] }] : [])],
    parameters: [
      ...[...path.matchAll(/\{(\w+)\}/g)].map(([, key]) => ({
        name: key,
        in: 'path',
        required: true,
        schema: { type: 'string' },
      })),
      ...Object.entries(query.properties ?? {}).map(([key, schema]) => ({
        name: key,
        in: 'query',
        required: query.required?.includes(key) ?? false,
        schema,
      })),
    ],
    requestBody: route.body && { required: true, content: contentOf(route.body, 'input') },
    responses: { 200: { description: 'Done', content: contentOf(route.response, 'output') }, default: failure },
  };
}

export function openApiDocument(version: string): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const name of Object.keys(ROUTES) as RouteName[]) {
    const route = { ...ROUTES[name], ...ROUTE_SPECS[name] };
    const path = route.path.replace(/\{.*\}/, '').replace(/:(\w+)/g, '{$1}');
    (paths[path] ??= {})[route.method] = operationOf(name, route, path);
  }
  const securitySchemes = {
    bearer: { type: 'http', scheme: 'bearer' },
    basic: { type: 'http', scheme: 'basic', description: 'The token is the password' },
    grant: { type: 'apiKey', in: 'query', name: 'grant' },
  };
  return { openapi: '3.1.0', info: { title: 'Flapscope', version }, paths, components: { securitySchemes } };
}
