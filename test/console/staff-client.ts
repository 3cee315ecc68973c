import { expect } from 'vitest';
import { firstOwnerLink } from '../../src/staff/links.ts';

export const OWNER = { name: 'Test Owner', email: 'owner@example.com', password: 'a long owner password' };

/** Uses the console over HTTP, keeping cookies as a browser does. */
export class StaffClient {
  readonly cookies = new Map();

  constructor(readonly url: string) {}

  async send(path, { headers, ...init }: any = {}) {
    const cookie = [...this.cookies].map((pair) => pair.join('=')).join('; ');
    const response = await fetch(new URL(path, this.url), {
      ...init,
      headers: { cookie, ...headers },
      redirect: 'manual',
    });
    for (const line of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line);
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    const html = await response.text();
    const text = html
      .replace(/<[^>]*>/g, ' ')
      .replaceAll('&quot;', '"')
      .replace(/\s+/g, ' ');
    return {
      status: response.status,
      headers: response.headers,
      location: response.headers.get('location'),
      html,
      text,
    };
  }

  post(path, action, fields = {}, headers = {}) {
    const pairs = Object.entries({ do: action, ...fields }).flatMap(([name, value]) =>
      [value].flat().map((one) => [name, one]),
    );
    return this.send(path, { method: 'POST', body: new URLSearchParams(pairs), headers });
  }

  /** Posts a form that must be taken, and gives the page that it leads to. */
  async submit(path, action, fields = {}) {
    const posted = await this.post(path, action, fields);
    expect(posted.status, posted.text).toBe(303);
    return this.send(posted.location);
  }
}

export async function ownerOf(shop) {
  const owner = new StaffClient(shop.url);
  await owner.submit(await firstOwnerLink(shop.database, shop.url), 'join', OWNER);
  return owner;
}

export function linkIn({ text }) {
  return /http\S+\/admin\/welcome\/\w+/.exec(text)[0];
}

export async function pickerOf(owner: StaffClient, stores: string[], email = 'picker@example.com') {
  const invited = await owner.post('/admin/staff/new', 'save', { name: 'Test Picker', email, role: 'picker', stores });
  const picker = new StaffClient(owner.url);
  await picker.submit(linkIn(invited), 'join', { password: 'a long picker password' });
  return picker;
}
