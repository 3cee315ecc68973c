import { Ajv2020 } from 'ajv/dist/2020.js';
import { BadAnswer, readJson, request } from '../agent/ucp-client.ts';
import { HANDSHAKE_REVISIONS } from '../mcp/revisions.ts';
import { OPERATIONS } from '../protocol/operations/index.ts';
import { VERSION } from '../version.ts';
import { type Check, type CheckGroup, fail, failOnAny, needs, reader, skip, warn } from './check.ts';
import type { Examination } from './examination.ts';
import { Handshake, type Tool, ToolPage } from './shapes.ts';

const METHOD_NOT_FOUND = -32601;
const MAX_TOOL_PAGES = 20;
const UNPORTABLE_KEYWORD = /"(\$ref|\$defs|\$schema)":/;

const readHandshake = reader(Handshake);
const readToolPage = reader(ToolPage);

interface Answer {
  result?: unknown;
  error?: { code?: number; message?: string };
}

function post(exam: Examination, message: object, session = exam.found.mcpHeaders): Promise<Response> {
  return request(exam.endpoint('mcp') ?? skip('MCP is not offered'), {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...exam.identity,
      ...session,
    },
    body: JSON.stringify({ jsonrpc: '2.0', ...message }),
  });
}

async function resultOf(method: string, response: Response): Promise<unknown> {
  const answer = await readJson<Answer | null>(response);
  if (answer?.result) return answer.result;
  throw new BadAnswer(`${method} was refused: ${answer?.error?.message ?? `status ${response.status}.`}`, response);
}

const handshake: Check = {
  id: 'mcp.handshake',
  title: 'It answers initialize',
  fix: 'Answer a POST of initialize with protocolVersion, serverInfo and capabilities.tools.',
  async run(exam) {
    const clientInfo = { name: 'ucp-grocer doctor', version: VERSION };
    const params = { protocolVersion: HANDSHAKE_REVISIONS[0], capabilities: {}, clientInfo };
    const response = await post(exam, { id: 1, method: 'initialize', params });
    if (response.status === 401 || response.status === 403) skip('needs a call to be accepted');
    const { protocolVersion, serverInfo } = readHandshake('its result', await resultOf('initialize', response));
    if (!HANDSHAKE_REVISIONS.includes(protocolVersion)) {
      fail(`It chose the revision ${protocolVersion}, which a client of ${HANDSHAKE_REVISIONS[0]} does not know.`);
    }
    const session = response.headers.get('mcp-session-id');
    exam.found.mcpHeaders = { 'mcp-protocol-version': protocolVersion, ...(session && { 'mcp-session-id': session }) };
    await (await post(exam, { method: 'notifications/initialized' })).body?.cancel();
    return `${serverInfo.name}, MCP ${protocolVersion}`;
  },
};

const tools: Check = {
  id: 'mcp.tools',
  title: 'It lists a tool for each operation that the profile promises',
  fix: "Return each tool from tools/list under UCP's name for it, or take its capability out of the profile.",
  async run(exam) {
    needs(exam.found.mcpHeaders, 'the handshake');
    const listed: Tool[] = [];
    let cursor: string | undefined;
    for (let page = 0; page === 0 || (cursor && page < MAX_TOOL_PAGES); page++) {
      const response = await post(exam, { id: 2 + page, method: 'tools/list', params: { cursor } });
      const result = readToolPage('the result of tools/list', await resultOf('tools/list', response));
      listed.push(...result.tools);
      cursor = result.nextCursor;
    }
    exam.found.tools = listed;
    const promised = OPERATIONS.filter(({ capability }) => exam.offers(capability));
    failOnAny(promised.map(({ name }) => !listed.some((tool) => tool.name === name) && `${name} is missing.`));
    return `${listed.length} tools`;
  },
};

const schemas: Check = {
  id: 'mcp.schemas',
  title: 'Each tool has a description and a sound, self-contained schema',
  fix: "Describe each tool, and give it a JSON Schema of type object that declares UCP's arguments.",
  run({ found }) {
    const listed = needs(found.tools, 'the list of tools');
    const ajv = new Ajv2020({ strict: false });
    failOnAny(
      listed.flatMap(({ name, description, inputSchema }) => {
        const { input, takesId } = OPERATIONS.find((operation) => operation.name === name) ?? {};
        const missing = [input?.container, takesId && 'id'].filter(
          (key) => key && !(key in (inputSchema.properties ?? {})),
        );
        return [
          !description?.trim() && `${name} has no description.`,
          inputSchema.type !== 'object' && `The schema of ${name} is not of type object.`,
          !ajv.validateSchema({ ...inputSchema, $schema: undefined }) &&
            `In ${name}, ${ajv.errorsText(ajv.errors?.slice(0, 1), { dataVar: 'inputSchema' })}.`,
          missing.length > 0 && `${name} does not declare the argument ${missing.join(' or ')}.`,
        ];
      }),
    );
    const unportable = listed.flatMap(({ name, inputSchema }) => {
      const keyword = UNPORTABLE_KEYWORD.exec(JSON.stringify(inputSchema))?.[1];
      return keyword ? `${name} uses ${keyword}.` : [];
    });
    if (unportable.length > 0) {
      warn(
        unportable.join(' '),
        'Write each schema out, with no $ref, $defs or $schema: some agents cannot read them.',
      );
    }
  },
};

const sessionless: Check = {
  id: 'mcp.sessionless',
  title: 'It needs no session',
  fix: "Answer requests that have no Mcp-Session-Id. Google's agent and Shopify's client may skip initialize.",
  async run(exam) {
    needs(exam.found.tools, 'the list of tools');
    const response = await post(exam, { id: 100, method: 'tools/list' }, {});
    await resultOf('With no session, tools/list', response).catch((error: Error) => warn(error.message));
  },
};

const unknownMethod: Check = {
  id: 'mcp.errors',
  title: 'An unknown method gets a JSON-RPC error',
  fix: `Answer a method that you do not know with the error ${METHOD_NOT_FOUND}. Clients ask for optional ones.`,
  async run(exam) {
    needs(exam.found.mcpHeaders, 'the handshake');
    const code = (await readJson<Answer | null>(await post(exam, { id: 101, method: 'doctor/unknown' })))?.error?.code;
    if (code !== METHOD_NOT_FOUND) fail(`It answered with ${code === undefined ? 'no error' : `the error ${code}`}.`);
  },
};

export const MCP_CHECKS: CheckGroup = { name: 'MCP', checks: [handshake, tools, schemas, sessionless, unknownMethod] };
