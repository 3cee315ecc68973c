import type { Screen } from '../desk.ts';
import { FEEDS_SCREEN } from '../importing/feeds.tsx';
import { IMPORT_SCREENS } from '../importing/files.tsx';
import { IMPORT_REPORT_SCREEN } from '../importing/report.tsx';
import { ORDER_LIST_SCREENS } from '../orders/list.tsx';
import { ORDER_SCREEN } from '../orders/order.tsx';
import { REFUND_SCREEN } from '../orders/refund.tsx';
import { SHORTAGE_SCREEN } from '../orders/shortage.tsx';
import { SLIP_SCREEN } from '../orders/slip.tsx';
import { SETTINGS_SCREENS } from '../settings/screens.tsx';
import { AGENTS_SCREEN } from './agents.tsx';
import { CHANGES_SCREEN } from './changes.tsx';
import { HOME_SCREEN } from './home.tsx';
import { KEYS_SCREEN } from './keys.tsx';
import { PRODUCT_SCREENS } from './products.tsx';
import { READINESS_SCREEN } from './readiness.tsx';
import { SHOPPER_SCREENS } from './shoppers.tsx';
import { SIGN_IN_SCREENS } from './sign-in.tsx';
import { STAFF_SCREENS } from './staff.tsx';
import { STORE_SCREENS } from './stores.tsx';
import { TRY_SCREENS } from './try-it.tsx';

export const SCREENS: Screen[] = [
  ...SIGN_IN_SCREENS,
  HOME_SCREEN,
  ...ORDER_LIST_SCREENS,
  ORDER_SCREEN,
  SHORTAGE_SCREEN,
  REFUND_SCREEN,
  SLIP_SCREEN,
  ...PRODUCT_SCREENS,
  ...IMPORT_SCREENS,
  IMPORT_REPORT_SCREEN,
  FEEDS_SCREEN,
  ...STORE_SCREENS,
  ...SHOPPER_SCREENS,
  ...SETTINGS_SCREENS,
  ...TRY_SCREENS,
  AGENTS_SCREEN,
  READINESS_SCREEN,
  ...STAFF_SCREENS,
  CHANGES_SCREEN,
  KEYS_SCREEN,
];
