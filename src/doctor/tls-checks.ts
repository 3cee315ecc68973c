import { once } from 'node:events';
import { isIP } from 'node:net';
import { connect } from 'node:tls';
import { isLoopbackHost } from '../outbound.ts';
import { DAY_MS } from '../time.ts';
import { type Check, type CheckGroup, fail, needs, skip, warn } from './check.ts';
import type { Examination, TlsHandshake } from './examination.ts';

const TIMEOUT_MS = 10_000;
const RENEW_DAYS = 14;

async function shakeHands({ host, hostname, port }: URL): Promise<TlsHandshake> {
  const name = hostname.replace(/^\[|\]$/g, '');
  const socket = connect({ host: name, port: Number(port || 443), servername: isIP(name) ? undefined : name });
  try {
    await once(socket, 'secureConnect', { signal: AbortSignal.timeout(TIMEOUT_MS) });
    const daysLeft = Math.floor((Date.parse(socket.getPeerCertificate().valid_to) - Date.now()) / DAY_MS);
    return { host, protocol: socket.getProtocol(), daysLeft };
  } catch (error) {
    const { name: kind, message, code, syscall } = error as NodeJS.ErrnoException;
    // The check that calls this host reports that it cannot be reached.
    if (syscall || kind === 'AbortError' || kind === 'AggregateError') skip(`needs a connection to ${host}`);
    return fail(`${host}: ${message || code}.`);
  } finally {
    socket.destroy();
  }
}

/** The profile's, and those of its endpoints. */
function secureOrigins({ origin, found }: Examination): URL[] {
  const endpoints = Object.values(found.services ?? {}).flatMap((entries) => entries.map(({ endpoint }) => endpoint));
  const origins = new Set([origin.href, ...endpoints].map((url) => new URL(url as string).origin));
  return [...origins].map((url) => new URL(url)).filter(({ protocol }) => protocol === 'https:');
}

const certificate: Check = {
  id: 'tls.certificate',
  title: 'HTTPS has a valid certificate',
  fix: 'Serve HTTPS with a current certificate for this name from a public authority, and send its whole chain.',
  async run(exam) {
    if (exam.origin.protocol === 'http:') {
      if (isLoopbackHost(exam.origin.hostname)) skip('plain HTTP on loopback');
      fail('The server is on plain HTTP, which agents refuse.');
    }
    const handshakes = await Promise.all(secureOrigins(exam).map(shakeHands));
    exam.found.tls = handshakes;
    const { host, daysLeft } = handshakes.reduce((first, next) => (next.daysLeft < first.daysLeft ? next : first));
    if (daysLeft < RENEW_DAYS) warn(`That of ${host} has ${daysLeft} whole days left.`, 'Renew the certificate.');
    return `good for ${daysLeft} more days`;
  },
};

const version: Check = {
  id: 'tls.version',
  title: 'It speaks TLS 1.3',
  fix: 'Turn on TLS 1.3 in the proxy or load balancer that ends TLS.',
  run({ found }) {
    const old = needs(found.tls, 'HTTPS').find(({ protocol }) => protocol !== 'TLSv1.3');
    if (old) fail(`The best that ${old.host} offers is ${old.protocol}.`);
  },
};

export const TLS_CHECKS: CheckGroup = { name: 'TLS', checks: [certificate, version] };
