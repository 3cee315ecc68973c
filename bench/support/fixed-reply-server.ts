import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { NodeStreamableHTTPServerTransport, toNodeHandler } from '@modelcontextprotocol/node';
import { type CallToolResult, createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import type { Yardstick } from './fixed-reply.ts';

// A process that does no work: it answers every request with the reply that it was started with.
const [kind, reply] = process.argv.slice(2) as [Yardstick, string];

function bare(): RequestListener {
  const body = Buffer.from(reply);
  const headers = { 'content-type': 'application/json', 'content-length': body.length };
  return (request, response) => request.resume().on('end', () => response.writeHead(200, headers).end(body));
}

function sdkServers(): () => McpServer {
  const { result } = JSON.parse(reply) as { result: CallToolResult };
  return () => {
    const server = new McpServer({ name: 'fixed', version: '1' });
    server.registerTool('get_cart', {}, () => result);
    return server;
  };
}

/** The SDK's HTTP handler, which serves every revision and keeps no sessions, as a shop does. */
function sdkHandler(): RequestListener {
  return toNodeHandler(createMcpHandler(sdkServers()));
}

/** The least that the SDK can do: its transport alone, with plain JSON replies and without the revision 2026-07-28. */
function sdkTransport(): RequestListener {
  const newServer = sdkServers();
  return async (request, response) => {
    const transport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: undefined,
      enableJsonResponse: true,
    });
    await newServer().connect(transport);
    await transport.handleRequest(request, response, await json(request));
  };
}

const server = createServer({ bare, sdkHandler, sdkTransport }[kind]()).listen(0, '127.0.0.1', () => {
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});
