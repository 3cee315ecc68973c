import { FEED_ROUTES } from './feed-routes.ts';
import { IMAGE_ROUTES } from './image-routes.ts';
import { IMPORT_ROUTES } from './import-routes.ts';
import { PRODUCT_ROUTES } from './product-routes.ts';
import type { AdminRoute } from './route.ts';
import { STORE_ROUTES } from './store-routes.ts';

export const CATALOG_ROUTES: AdminRoute[] = [
  ...IMPORT_ROUTES,
  ...STORE_ROUTES,
  ...PRODUCT_ROUTES,
  ...IMAGE_ROUTES,
  ...FEED_ROUTES,
];
