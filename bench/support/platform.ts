import { CAPABILITY, UCP_VERSION } from '../../src/ucp.ts';
import { newKey, signWith } from '../../test/trust/signer.ts';
import type { BenchShop } from './bench-shop.ts';
import type { BenchRequest } from './load.ts';

/** An approved platform that signs with ES256. The shop holds a copy of its profile, which is never fetched. */
export class Platform {
  readonly meta = { 'ucp-agent': { profile: 'https://platform.example/profile' } };
  readonly key = newKey('ES256');

  async join(shop: BenchShop): Promise<void> {
    const entries = Object.values(CAPABILITY).map((name) => [name, [{ version: UCP_VERSION }]]);
    const document = { ucp: { version: UCP_VERSION, capabilities: Object.fromEntries(entries) }, keys: [this.key.jwk] };
    await shop.configure({ agents: { platforms: [{ ...this.meta['ucp-agent'], status: 'approved', document }] } });
  }

  async sign(url: string, request: BenchRequest): Promise<BenchRequest> {
    const headers = { ...request.headers };
    await signWith(this.key, { ...request, headers, url: url + request.path });
    return { ...request, headers };
  }
}
