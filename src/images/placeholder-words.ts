import type { PackName } from './placeholder-packs.ts';

// Each table gives a picture the words that call for it. A hyphen joins a phrase, and plurals need no entry.
// Pictures are named as in the Fluent Emoji set.

/** Shown alone when fresh, and on the label of whatever is made from them. */
export const INGREDIENTS = {
  avocado: 'avocado guacamole',
  banana: 'banana plantain',
  beans: 'bean chickpea garbanzo lentil hummus dal',
  'bell-pepper': 'pepper capsicum',
  blueberries: 'blueberry blackberry acai',
  broccoli: 'broccoli broccolini cauliflower',
  'brown-mushroom': 'mushroom shiitake portobello portabella',
  carrot: 'carrot parsnip',
  cherries: 'cherry cranberry',
  chestnut: 'nut almond cashew walnut pecan hazelnut pistachio chestnut macadamia nutmeg trail-mix',
  'chocolate-bar': 'chocolate cocoa cacao chocolate-bar chocolate-chip fudge truffle',
  coconut: 'coconut',
  cucumber: 'cucumber zucchini courgette',
  'cut-of-meat': 'meat beef steak pork lamb veal bison sirloin tenderloin brisket chop ham salami prosciutto pastrami',
  'ear-of-corn': 'corn',
  eggplant: 'eggplant aubergine',
  fish: 'fish seafood salmon tuna cod tilapia halibut trout haddock sardine anchovy herring mackerel',
  garlic: 'garlic garlic-clove',
  'ginger-root': 'ginger turmeric',
  grapes: 'grape raisin',
  'green-apple': 'granny-smith granny-smith-apple green-apple',
  herb: 'herb basil cilantro coriander parsley thyme rosemary mint dill chive sage oregano tarragon bay-leaves',
  'hot-pepper':
    'chili chile chilli jalapeno habanero chipotle cayenne paprika chile-pepper chili-pepper jalapeno-pepper serrano-pepper poblano-pepper cayenne-pepper pepper-flake crushed-red-pepper',
  'kiwi-fruit': 'kiwi kiwifruit',
  'leafy-green':
    'produce vegetable veggie lettuce romaine spinach kale cabbage arugula chard collard choy celery leek fennel asparagus sprout scallion green-onion',
  lemon: 'lemon',
  lime: 'lime',
  mango: 'mango papaya',
  melon: 'melon cantaloupe honeydew',
  olive: 'olive',
  onion: 'onion shallot',
  'pea-pod': 'pea edamame green-bean',
  peach: 'peach nectarine apricot',
  peanuts: 'peanut',
  pear: 'pear',
  pineapple: 'pineapple',
  potato: 'potato',
  'poultry-leg': 'chicken turkey duck poultry drumstick',
  'red-apple': 'apple fruit',
  'roasted-sweet-potato': 'sweet-potato yam',
  'sheaf-of-rice': 'grain wheat oat barley quinoa couscous farro seed',
  // Google's taxonomy files all food under "Food, Beverages & Tobacco > Food Items".
  'shopping-cart': 'food-item',
  shrimp: 'shrimp prawn',
  strawberry: 'strawberry raspberry berry',
  tangerine: 'orange mandarin clementine tangerine grapefruit citrus',
  tomato: 'tomato marinara',
  watermelon: 'watermelon',
};

export const FOODS = {
  bacon: 'bacon pancetta jerky',
  bagel: 'bagel',
  'baguette-bread': 'baguette ciabatta',
  'bowl-with-spoon': 'cereal granola oatmeal muesli porridge breakfast rolled-oat',
  bread: 'bread loaf bun roll toast sourdough brioche bakery english-muffin hot-dog-bun',
  burrito: 'burrito enchilada',
  butter: 'butter margarine ghee',
  candy: 'candy gum gummy gummi marshmallow licorice toffee lollipop jelly-bean',
  'cheese-wedge': 'cheese cheddar mozzarella parmesan feta brie gouda provolone gruyere',
  'cooked-rice': 'rice risotto',
  cookie: 'cookie biscuit shortbread wafer',
  crab: 'crab lobster crab-cake',
  croissant: 'croissant pastry danish scone',
  cupcake: 'cupcake muffin',
  'cup-with-straw': 'soda cola beverage drink smoothie kombucha ginger-ale ginger-beer root-beer',
  custard: 'pudding custard flan',
  doughnut: 'doughnut donut',
  dumpling: 'dumpling egg-roll spring-roll potsticker pierogi gyoza',
  egg: 'egg',
  flatbread: 'tortilla pita pita-bread naan flatbread flat-bread',
  'fork-and-knife-with-plate': 'meal dinner entree appetizer deli prepared tofu',
  'french-fries': 'fries',
  'green-salad': 'salad slaw coleslaw',
  hamburger: 'burger hamburger cheeseburger',
  'honey-pot': 'honey',
  'hot-beverage': 'coffee espresso latte cappuccino coffee-bean',
  'hot-dog': 'hot-dog frank sausage bratwurst kielbasa chorizo',
  'ice-cream': 'ice-cream gelato sorbet sherbet frozen-yogurt ice-cream-bar ice-cream-sandwich',
  oyster: 'oyster clam mussel scallop',
  pancakes: 'pancake pancake-mix',
  pie: 'pie quiche',
  pizza: 'pizza',
  popcorn: 'popcorn',
  'pot-of-food': 'soup stew chowder bisque',
  pretzel: 'pretzel',
  salt: 'salt',
  sandwich: 'sandwich',
  shortcake: 'cake cheesecake brownie dessert',
  spaghetti:
    'pasta spaghetti penne linguine fettuccine rigatoni macaroni fusilli rotini lasagna ravioli tortellini gnocchi orzo mac-and-cheese macaroni-and-cheese',
  'steaming-bowl': 'noodle ramen udon',
  sushi: 'sushi',
  taco: 'taco',
  'teacup-without-handle': 'tea chai matcha tea-bag',
  waffle: 'waffle',
};

export const ALCOHOL = {
  'beer-mug': 'beer ale lager ipa stout porter pilsner hard-cider',
  'bottle-with-popping-cork': 'champagne prosecco sparkling-wine',
  'tumbler-glass': 'spirit liquor whiskey whisky bourbon vodka gin rum tequila brandy liqueur',
  'wine-glass': 'wine alcohol cabernet merlot pinot chardonnay sauvignon riesling',
};

export const NON_FOODS = {
  'adhesive-bandage': 'bandage first-aid',
  'baby-bottle': 'baby infant diaper baby-food baby-wipe',
  basket: 'laundry laundry-detergent fabric-softener',
  battery: 'battery',
  bouquet: 'bouquet floral rose tulip',
  bubbles: 'cleaner cleaning detergent bleach disinfectant dish-soap',
  candle: 'candle freshener',
  'cat-face': 'cat kitten litter',
  'dog-face': 'dog puppy',
  'fork-and-knife': 'plate flatware cutlery',
  'light-bulb': 'light-bulb',
  lipstick: 'lipstick lip-balm mascara makeup',
  'lotion-bottle':
    'lotion shampoo conditioner deodorant sunscreen moisturizer cleanser body-wash beauty personal-care skin-care hair-care facial-care',
  package: 'household storage foil plastic-wrap parchment-paper sandwich-bag',
  'paw-prints': 'pet',
  pill: 'vitamin multivitamin supplement medicine ibuprofen aspirin cough tablet capsule caplet softgel pain-relief allergy digestion pharmacy',
  razor: 'razor shave shaving',
  'roll-of-paper': 'paper towel tissue napkin',
  soap: 'soap',
  sponge: 'sponge',
  toothbrush: 'toothbrush toothpaste floss mouthwash oral',
  wastebasket: 'trash garbage',
};

/** Goods known by their packaging, and what the label shows when the title names no ingredient. */
export const PACKAGED: Record<PackName, { words: string; label: string }> = {
  bottle: {
    words: 'sauce ketchup mustard condiment dressing vinaigrette vinegar gravy molasses marinade syrup extract',
    label: 'spoon',
  },
  box: { words: 'cracker bar baking-mix cake-mix bread-crumb breadcrumb instant', label: 'sheaf-of-rice' },
  can: { words: 'canned broth stock bouillon paste puree', label: 'pot-of-food' },
  frozenBag: { words: 'frozen frozen-produce', label: 'snowflake' },
  jar: {
    words:
      'jam jelly preserve marmalade spread salsa pesto dip pickle pickled relish caper mayonnaise mayo tahini applesauce pasta-sauce peanut-butter almond-butter nut-butter',
    label: 'spoon',
  },
  juiceCarton: { words: 'juice lemonade nectar cider', label: 'cup-with-straw' },
  milkCarton: {
    words:
      'milk buttermilk almondmilk soymilk creamer kefir dairy dairy-and-egg dairy-egg half-and-half whipping-cream heavy-cream',
    label: 'glass-of-milk',
  },
  oilBottle: { words: 'oil cooking-spray', label: 'sunflower' },
  sack: {
    words: 'flour sugar yeast cornmeal cornstarch starch baking baking-soda baking-powder dried',
    label: 'spoon',
  },
  snackBag: { words: 'chip crisp snack puff', label: 'sparkles' },
  spiceJar: { words: 'spice seasoning powder peppercorn black-pepper white-pepper cumin', label: 'herb' },
  tub: { words: 'yogurt yoghurt sour-cream cream-cheese cottage-cheese ricotta ricotta-cheese', label: 'spoon' },
  waterBottle: { words: 'water seltzer', label: 'droplet' },
};

export const ANYTHING = 'shopping-cart';
