import { UserError } from '../errors.ts';
import type { Outbound } from '../outbound.ts';
import { MINUTE_MS } from '../time.ts';

const MAX_REDIRECTS = 5;
const TIMEOUT_MS = 30 * MINUTE_MS;
const IDLE_MS = MINUTE_MS;

export interface Remote {
  url: string;
  /** The header's value. It is sent to the URL's own origin only. */
  authorization?: string;
}

/** The bytes at a URL. Messages name the host alone, since the rest of a feed's URL is often its secret. */
export async function* download(outbound: Outbound, remote: Remote, stopping?: AbortSignal): AsyncGenerator<Buffer> {
  const signal = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(stopping ? [stopping] : [])]);
  const first = URL.parse(remote.url);
  if (!first) throw new UserError('That is not a URL.');
  try {
    const login = decodeURIComponent(`${first.username}:${first.password}`);
    const authorization = remote.authorization ?? (first.username && `Basic ${Buffer.from(login).toString('base64')}`);
    [first.username, first.password] = ['', ''];
    for (let [url, redirects] = [first, 0]; redirects <= MAX_REDIRECTS; redirects++) {
      const headers = authorization && url.origin === first.origin ? { authorization } : {};
      const response = await outbound.open(url.href, headers, signal);
      const {
        statusCode = 0,
        headers: { location },
      } = response;
      response.setTimeout(IDLE_MS, () => response.destroy(new Error('it sent nothing for a minute')));
      if (statusCode === 200) return yield* response;
      response.destroy();
      if (!location || statusCode >= 400) throw new Error(`it answered with status ${statusCode}`);
      url = new URL(location, url);
    }
    throw new Error('it redirects too often');
  } catch (error) {
    stopping?.throwIfAborted();
    const { message } = error as Error;
    throw new UserError(
      `Cannot fetch the file from ${first.host}: ${message === 'aborted' ? 'it was cut short' : message}.`,
    );
  }
}
