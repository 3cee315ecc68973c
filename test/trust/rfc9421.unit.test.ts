import { expect, test } from 'vitest';
import { digestMatches } from '../../src/signatures/content-digest.ts';
import { thumbprintOf } from '../../src/signatures/public-keys.ts';
import { readSignatures } from '../../src/signatures/signature-headers.ts';
import { checkSignature, verifyRequest } from '../../src/signatures/verify.ts';

// The test vectors of RFC 9421 for the algorithms that UCP uses. They are signed for other hosts and paths than a
// shop's, so they go to the verifier directly.
const P256 = {
  kty: 'EC',
  crv: 'P-256',
  x: 'qIVYZVLCrPZHGHjP17CTW0_-D9Lfw0EkjqF7xB4FivA',
  y: 'Mc4nN9LTDOBhfoUeg8Ye9WedFRhnZXZJA12Qp0zZ6F0',
};
const ED25519 = { kty: 'OKP', crv: 'Ed25519', x: 'JrQLj5P_89iXES9-vFgrIy29clF9CC_oPPsw3c5D0bs' };
const KEYS = { 'test-key-ecc-p256': P256, 'test-key-ed25519': ED25519 };

const REQUEST = {
  method: 'POST',
  origin: 'https://example.com',
  target: '/foo?param=Value&Pet=dog',
  headers: {
    date: 'Tue, 20 Apr 2021 02:07:55 GMT',
    'content-type': 'application/json',
    'content-digest':
      'sha-512=:WZDPaVn/7XgHaAy8pmojAkGWoRx2UFChF41A2svX+TaPm+AbwAgBWnrIiYllu7BNNyealdVLvRwEmTHWXvJwew==:',
    'content-length': '18',
  },
};

const changed = (message, { headers, ...rest }: any) => ({
  ...message,
  ...rest,
  headers: { ...message.headers, ...headers },
});

const VECTORS = {
  'section 4.3, ECDSA': changed(REQUEST, {
    headers: {
      'signature-input':
        'sig1=("@method" "@authority" "@path" "content-digest" "content-type" "content-length");created=1618884475;keyid="test-key-ecc-p256"',
      signature: 'sig1=:X5spyd6CFnAG5QnDyHfqoSNICd+BUP4LYMz2Q0JXlb//4Ijpzp+kve2w4NIyqeAuM7jTDX+sNalzA8ESSaHD3A==:',
    },
  }),
  'B.2.4, a response': {
    status: 200,
    headers: {
      'content-type': 'application/json',
      'content-digest':
        'sha-512=:mEWXIS7MaLRuGgxOBdODa3xqM1XdEvxoYhvlCFJ41QJgJc4GTsPp29l5oGX69wWdXymyU0rjJuahq4l5aGgfLQ==:',
      'content-length': '23',
      'signature-input':
        'sig-b24=("@status" "content-type" "content-digest" "content-length");created=1618884473;keyid="test-key-ecc-p256"',
      signature: 'sig-b24=:wNmSUAhwb5LxtOtOpNa6W5xj067m5hFrj0XQ4fvpaCLx0NKocgPquLgyahnzDnDAUy5eCdlYUEkLIj+32oiasw==:',
    },
  },
  'B.2.6, Ed25519': changed(REQUEST, {
    headers: {
      'signature-input':
        'sig-b26=("date" "@method" "@path" "@authority" "content-type" "content-length");created=1618884473;keyid="test-key-ed25519"',
      signature: 'sig-b26=:wqcAqbmYJ2ji2glfAMaRy4gruYYnx2nEFN2HN6jrnDnQCK1u02Gb04v9EDgwUPiu4A0w6vuQv5lIp5WPpBKRCw==:',
    },
  }),
};

const B4 = {
  method: 'GET',
  origin: 'https://example.org',
  target: '/demo?name1=Value1&Name2=value2',
  headers: {
    date: 'Fri, 15 Jul 2022 14:24:55 GMT',
    accept: ['application/json', '*/*'],
    'signature-input':
      'transform=("@method" "@path" "@authority" "accept");created=1618884473;keyid="test-key-ed25519"',
    signature: 'transform=:ZT1kooQsEHpZ0I1IjCqtQppOmIqlJPeo7DHR3SoMn0s5JZ1eRGS0A+vyYP9t/LXlh5QMFFQ6cpLt2m0pmj3NDA==:',
  },
};

function check(message) {
  const [signature] = readSignatures(message.headers);
  checkSignature(message, signature, KEYS[signature.parameters.get('keyid') as string]);
}

test.each(Object.entries(VECTORS))('%s verifies, and no longer with a covered header changed', (_name, message) => {
  expect(() => check(message)).not.toThrow();
  expect(() => check(changed(message, { headers: { 'content-length': '19' } }))).toThrow('does not fit');
});

test.each([
  ['no change', {}],
  ['a header and a parameter added', { target: `${B4.target}&param=added`, headers: { 'accept-language': 'en-US' } }],
  ['a header removed and another joined', { headers: { date: undefined, accept: 'application/json, */*' } }],
])('B.4 survives %s', (_name, change) => {
  expect(() => check(changed(B4, change))).not.toThrow();
});

test.each([
  ['another method and authority', { method: 'POST', origin: 'https://example.com' }],
  ["a header's values in another order", { headers: { accept: ['*/*', 'application/json'] } }],
])('B.4 does not survive %s', (_name, change) => {
  expect(() => check(changed(B4, change))).toThrow('does not fit');
});

test('a good vector that covers less than UCP asks is no proof', async () => {
  expect(await verifyRequest(VECTORS['B.2.6, Ed25519'], true, (kid) => KEYS[kid])).toEqual({
    isProof: false,
    uncovered: ['@query', 'content-digest'],
  });
});

test("RFC 9530's digest is found alone or beside another, and SHA-512 alone is not enough", () => {
  const [body, sha256] = ['{"hello": "world"}', 'sha-256=:X48E9qOokqqrvdts8nOJRJN3OWDUoyWxBf7kbu9DBPE=:'];
  const sha512 = REQUEST.headers['content-digest'];
  const verdicts = [sha256, `${sha512}, ${sha256}`, sha512, 'sha-256=?'].map((header) => digestMatches(header, body));
  expect(verdicts).toEqual([true, true, false, false]);
});

test("the thumbprint of RFC 8037's key is as it gives it", () => {
  const jwk = { kty: 'OKP', crv: 'Ed25519', x: '11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo' };
  expect(thumbprintOf(jwk)).toBe('kPrK_qmxVWaYVA9wwBF6Iuo3vVzz7TxHCTwXBygrS4k');
});
