// Builds the OpenAPI document from the same route schemas that validate requests.
import { omit } from 'es-toolkit';
import { z } from 'zod';
import { API_ROUTES, type ApiRoute } from './serve-api';

const SECURITY_SCHEMES = {
  bearer: { type: 'http', scheme: 'bearer' },
  basic: { type: 'http', scheme: 'basic', description: 'The token is the password' },
  grant: { type: 'apiKey', in: 'query', name: 'grant' },
};

const toJsonSchema = (schema: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema =>
  omit(z.toJSONSchema(schema, { io, unrepresentable: 'any' }), ['$schema']);

/** `body` is a schema for JSON, or else the media types of a raw body. */
function describeContent(body: z.ZodType | string | string[], io: 'input' | 'output'): object {
  if (body instanceof z.ZodType) return { 'application/json': { schema: toJsonSchema(body, io) } };
  return Object.fromEntries([body].flat().map((mediaType) => [mediaType, {}]));
}

function describeOperation(route: ApiRoute, pathParams: string[]): object {
  const { properties = {}, required = [] } = toJsonSchema(route.query, 'input');
  const queryParams = Object.entries(properties);
  const security = [{ bearer: [] }, { basic: [] }, ...(route.grantable ? [{ grant: [] }] : [])];
  const success = { description: 'Done', content: describeContent(route.response, 'output') };
  const failure = {
    description: 'What went wrong',
    content: describeContent(z.object({ error: z.string() }), 'output'),
  };
  return {
    operationId: route.name,
    summary: route.summary,
    'x-right': route.right,
    security: route.right === 'none' ? [] : security,
    parameters: [
      ...pathParams.map((name) => ({ name, in: 'path', required: true, schema: { type: 'string' } })),
      ...queryParams.map(([name, schema]) => ({ name, in: 'query', required: required.includes(name), schema })),
    ],
    requestBody: route.body && { required: true, content: describeContent(route.body, 'input') },
    responses: { 200: success, default: failure },
  };
}

export function buildOpenApiDocument(version: string): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of API_ROUTES) {
    // OpenAPI has no optional parts of a path, such as `{.:format}`, and writes `:name` as `{name}`.
    const requiredPath = route.path.replace(/\{.*\}/, '');
    const path = requiredPath.replace(/:(\w+)/g, '{$1}');
    paths[path] = { ...paths[path], [route.method]: describeOperation(route, requiredPath.match(/(?<=:)\w+/g) ?? []) };
  }
  const components = { securitySchemes: SECURITY_SCHEMES };
  return { openapi: '3.1.0', info: { title: 'Flapscope', version }, paths, components };
}
