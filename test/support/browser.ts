import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { present } from './presence.ts';

export const PHONE = { viewport: { width: 375, height: 740 }, isMobile: true, hasTouch: true };

export function launchBrowser() {
  return chromium.launch({ executablePath: present.browser, args: ['--disable-quic'] });
}

/** The accessibility faults of a page that axe rates serious or critical. */
export async function seriousFindings(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run()');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(' ')}`);
}

export function scrollsSideways(page) {
  return page.evaluate('document.documentElement.scrollWidth > document.documentElement.clientWidth');
}
