import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { present } from '../support/presence.ts';

export function readGuide(name: string) {
  return present.guides ? readFileSync(join(present.guides, name), 'utf8') : '';
}

/** The messages that a guide prints, in its order, as HTTP or as bare JSON-RPC. */
export function printedMessages(guide: string) {
  const blocks =
    /^(?:((?:GET|POST|PUT) \S+ HTTP|HTTP)\/1\.1(?: (\d+))?.*\n((?:.+\n)+)\n)(\{\}|\{\n[\s\S]*?\n\})?|^(\{\n[\s\S]*?\n\})/gm;
  return Array.from(guide.matchAll(blocks), ([, start, status, headerLines, httpBody, rpcBody]) => {
    const body = httpBody ?? rpcBody;
    // One of the samples has a trailing comma.
    const json = body && JSON.parse(body.replace(/,(\s*\})/g, '$1'));
    if (!start) {
      const isRequest = 'method' in json;
      return { transport: 'mcp', isRequest, method: 'POST', path: '/mcp', body, json, status: 200, headers: {} };
    }
    const [method, path] = start.split(' ');
    const headers = Object.fromEntries(
      headerLines
        .trim()
        .split('\n')
        .map((line) => line.split(': ')),
    );
    return { transport: 'rest', isRequest: !status, method, path, headers, body, json, status: Number(status) };
  });
}
