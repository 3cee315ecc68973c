import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** A stand-in for an agent's platform or a grocer's own system. `routes` maps a path to JSON, or to a handler. */
export async function startLoopbackServer(routes = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const seen = { method: request.method, url: request.url, headers: request.headers, body: await buffer(request) };
    requests.push(seen);
    const route = routes[request.url.split('?')[0]];
    if (typeof route === 'function') return route(seen, response);
    response.writeHead(route ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(route ?? {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    routes,
    requests,
    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}

/** An agent profile that lists these capabilities, which are named without `dev.ucp.`. */
export function profileWith(names, version = '2026-08-25'): any {
  const capabilities = Object.fromEntries(names.map((name) => [`dev.ucp.${name}`, [{ version }]]));
  return { ucp: { version, capabilities } };
}
