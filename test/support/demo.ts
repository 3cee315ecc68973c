/** The grocery guide's recipe, and the demo's variants that it buys. */
export const RECIPE = {
  '4 tbsp salted butter': 'var_butter_valley_dairy_8oz',
  '3 cloves garlic': 'var_garlic_3pk',
  '1 yellow onion': 'var_onion_yellow_single',
  '28 oz can whole peeled tomatoes': 'var_tomatoes_bella_vista_28oz',
  '8 oz pasta': 'var_pasta_roma_spaghetti_16oz',
};

export const BUTTER = RECIPE['4 tbsp salted butter'];
export const GARLIC = RECIPE['3 cloves garlic'];
export const HOME = 'addr_user_home_01';
export const WORK = 'addr_user_work_02';

/** The smallest cart request that the demo fills. */
export const GARLIC_CART = { line_items: [{ item: { id: GARLIC }, quantity: 1 }] };
