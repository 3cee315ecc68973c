import { shopOrigin, withAgentProfile } from '../agent/connect.ts';
import { CART_CHECKS } from './cart-checks.ts';
import { CATALOG_CHECKS } from './catalog-checks.ts';
import { type CheckGroup, runGroup } from './check.ts';
import { type DoctorOptions, Examination } from './examination.ts';
import { LOCATION_CHECKS } from './location-checks.ts';
import { MCP_CHECKS } from './mcp-checks.ts';
import { OAUTH_CHECKS } from './oauth-checks.ts';
import { PROFILE_CHECKS } from './profile-checks.ts';
import { ACCESS_CHECKS, REPLY_CHECKS } from './reply-checks.ts';
import { type CheckResult, type DoctorReport, reportOf } from './report.ts';
import { TLS_CHECKS } from './tls-checks.ts';

const AS_AN_AGENT = [
  MCP_CHECKS,
  ACCESS_CHECKS,
  OAUTH_CHECKS,
  LOCATION_CHECKS,
  CATALOG_CHECKS,
  CART_CHECKS,
  REPLY_CHECKS,
];

/**
 * Checks any UCP grocery server from outside. It places no order, and cancels its carts. Every check is in the report,
 * whatever the server does; only a `url` that is no URL throws.
 */
export async function runDoctor(url: string, options: DoctorOptions = {}): Promise<DoctorReport> {
  const exam = new Examination(shopOrigin(url), options);
  const results: CheckResult[] = [];
  async function run(groups: CheckGroup[]): Promise<void> {
    for (const group of groups) results.push(...(await runGroup(group, exam)));
  }

  await run([PROFILE_CHECKS, TLS_CHECKS]);
  const { services = {} } = exam.found;
  await withAgentProfile({ ucp: { version: '', services } }, options.profile, async (agentProfile) => {
    exam.found.agentProfile = agentProfile;
    await run(AS_AN_AGENT);
    // A cart is left here only when a check has failed, and the report says why.
    await Promise.allSettled([...exam.openCarts].map((id) => exam.call('cancel_cart', {}, id)));
  });
  return reportOf(exam.origin.origin, results);
}
