import { CookieJar } from '../pages/cookie-jar.ts';
import { STAFF_SESSION_MS } from '../staff/sessions.ts';

export const staffCookies = new CookieJar('staff', { session: STAFF_SESSION_MS, notice: 30_000 });
