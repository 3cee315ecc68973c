export const ERROR_SCHEMA = {
  type: 'object',
  required: ['code', 'content'],
  properties: {
    code: { type: 'string' },
    content: { type: 'string', description: 'The cause, in words.' },
    path: { type: 'string', description: 'A JSONPath to the input at fault.' },
  },
};

export function jsonContent(schema: object): object {
  return { 'application/json': { schema } };
}

/** OpenAPI's `paths`, from a table of routes. */
export function pathsOf<Route extends { method: string; path: string }>(
  routes: Route[],
  describe: (route: Route) => object,
): Record<string, object> {
  const paths: Record<string, object> = {};
  for (const route of routes)
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: describe(route) };
  return paths;
}
