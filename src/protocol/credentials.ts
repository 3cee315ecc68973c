import { type AccessToken, findAccessToken } from '../identity/access-tokens.ts';
import { platformOfKey } from '../identity/platform-keys.ts';
import type { Call } from './call.ts';
import { identityRequired, invalidToken } from './challenges.ts';
import { ProtocolError } from './errors.ts';
import type { Services } from './services.ts';

/** What the secrets that the shop itself gave out say of a caller. */
export interface Credentials {
  token?: AccessToken;
  /** The profile URL of the platform that they prove. */
  platform?: string;
}

/** Refuses a token or API key that is unknown, or that was given to another platform than the call names. */
export async function readCredentials(services: Services, call: Call): Promise<Credentials> {
  const { authorization, 'x-api-key': apiKey } = call.carrier.headers;
  const credentials: Credentials = {};
  if (authorization !== undefined) {
    const secret = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    credentials.token = secret ? await findAccessToken(services.database.read, secret) : undefined;
    if (!credentials.token) throw invalidToken(services, call);
    credentials.platform = credentials.token.platform;
    if (credentials.platform) checkBinding('access token', credentials.platform, call.profileUrl);
  }
  if (apiKey) {
    const platform = await platformOfKey(services.database.read, String(apiKey));
    if (!platform) throw identityRequired(services, call, 'The key in X-API-Key is not valid, or was revoked.');
    checkBinding('API key', platform, call.profileUrl ?? credentials.platform);
    credentials.platform = platform;
  }
  return credentials;
}

function checkBinding(what: string, platform: string, named: string | undefined): void {
  if (named === undefined || named === platform) return;
  throw new ProtocolError('profile_not_trusted', `The ${what} may be used only with the agent profile ${platform}.`);
}
