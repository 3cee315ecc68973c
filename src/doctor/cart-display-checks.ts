import { imageDimensionsFromData } from 'image-dimensions';
import { type Check, fail, failOnAny, needs, warn } from './check.ts';
import type { Examination } from './examination.ts';
import type { Cart } from './shapes.ts';

/** An image must be larger than this, both ways. */
const MIN_PIXELS = 64;
const MAX_REDIRECTS = 5;

type Item = Cart['line_items'][number]['item'];

function itemsOf({ found }: Examination): Item[] {
  return needs(found.cart, 'a cart').line_items.map(({ item }) => item);
}

function wordsOf(title: string): string[] {
  return title.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
}

export const titles: Check = {
  id: 'cart.titles',
  title: 'Each title says by itself what the item is',
  fix: 'Put brand, product and size in each variant\'s title, as in "Valley Dairy Salted Butter (8 oz)". A cart shows no more.',
  run(exam) {
    failOnAny(
      itemsOf(exam).map(({ id, title }) => {
        const product = exam.found.choices?.find(({ variant }) => variant.id === id)?.product;
        const names = wordsOf(product?.title ?? '');
        // By their starts, so that "Onion" is as good as "Onions".
        const namesProduct = names.length === 0 || names.some((word) => title.toLowerCase().includes(word.slice(0, 4)));
        if (!namesProduct || (title === id && title !== product?.title)) {
          return `"${title}" does not say that it is ${product?.title}.`;
        }
        const hasTwin = product?.variants.some((variant) => variant.id !== id && variant.title === title);
        return hasTwin && `"${title}" is the title of several variants.`;
      }),
    );
  },
};

async function follow(exam: Examination, start: string): Promise<Response> {
  let url = start;
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    const response = await exam.get(url);
    const location = response.headers.get('location');
    if (response.ok || !location) return response;
    await response.body?.cancel();
    url = new URL(location, url).href;
  }
  return fail(`${start} redirects more than ${MAX_REDIRECTS} times.`);
}

async function imageProblem(exam: Examination, { title, image_url: url }: Item): Promise<string | false> {
  if (!url) return `"${title}" has no image_url.`;
  const response = await follow(exam, url);
  const size = imageDimensionsFromData(new Uint8Array(await response.arrayBuffer()));
  if (!response.ok) return `${url} answered with status ${response.status}.`;
  if (!size) return `${url} is no PNG, JPEG, GIF, WebP or AVIF image.`;
  return Math.min(size.width, size.height) <= MIN_PIXELS && `${url} is only ${size.width} x ${size.height}.`;
}

export const images: Check = {
  id: 'cart.images',
  title: `Each line has an image larger than ${MIN_PIXELS} x ${MIN_PIXELS}`,
  fix: 'Give every line an item.image_url on public HTTPS, with a placeholder where there is no photo. In ucp-grocer, correct or empty image_link.',
  async run(exam) {
    const problems = itemsOf(exam).map((item) => imageProblem(exam, item).catch((error: Error) => error.message));
    failOnAny(await Promise.all(problems));
  },
};

export const link: Check = {
  id: 'cart.link',
  title: 'Its continue_url opens',
  fix: "Give each cart a continue_url on public HTTPS that leads to the shop's checkout.",
  async run(exam) {
    const url = needs(exam.found.cart, 'a cart').continue_url ?? fail('The cart has no continue_url.');
    // A redirect is not followed: it may hand the cart to the grocer's own site, which wants a browser.
    const { status, body } = await exam.get(url);
    await body?.cancel();
    if (status === 401 || status === 403) warn(`It answered with status ${status}.`, 'See that it opens in a browser.');
    if (status >= 400) fail(`It answered with status ${status}.`);
  },
};
