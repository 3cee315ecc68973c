import type { CONSENT_PURPOSES } from '../settings/ordering.ts';
import type { Shop } from '../shop/shop.ts';
import type { Checkout } from './checkout-store.ts';

export const CONSENT_PREFIX = 'dev.ucp.consent.';

export const CONSENT_WORDS: Record<(typeof CONSENT_PURPOSES)[number], string> = {
  analytics: 'Use my order to analyse and improve the shop.',
  marketing: 'Send me offers and news by e-mail.',
  preferences: 'Remember my preferences.',
  sale_or_sharing: 'Share or sell my data to others.',
};

/** Keeps the earlier answers. A purpose that the shop does not ask about, or that only echoes our default, is ignored. */
export function readConsent(
  { settings }: Shop,
  given: Record<string, { granted?: boolean; source?: string }> | undefined,
  earlier: Checkout['consent'],
): Checkout['consent'] {
  let consent = earlier;
  for (const purpose of settings.checkout.consents) {
    const { granted, source } = given?.[CONSENT_PREFIX + purpose] ?? {};
    const isEcho = source === 'business' && !granted && earlier?.[purpose] === undefined;
    if (granted !== undefined && !isEcho) consent = { ...consent, [purpose]: granted };
  }
  return consent;
}

export function consentView({ settings }: Shop, consent: Checkout['consent']): object {
  return Object.fromEntries(
    settings.checkout.consents.map((purpose) => [
      CONSENT_PREFIX + purpose,
      {
        granted: consent?.[purpose] ?? false,
        source: consent?.[purpose] === undefined ? 'business' : 'platform',
        description: CONSENT_WORDS[purpose],
      },
    ]),
  );
}
