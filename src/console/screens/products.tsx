import type { JSX } from 'preact';
import type { ProductDetail, ProductList, StoreTerms } from '../../admin/product-routes.ts';
import { InvalidInput } from '../../errors.ts';
import { counted } from '../../importing/report.ts';
import { decimalAmount, formatMoney } from '../../money.ts';
import { type Desk, type Screen, useDesk } from '../desk.ts';
import { Filters, Form, Hidden, Input, Select, Submit } from '../ui/form.tsx';
import { Page } from '../ui/page.tsx';
import { Badge, Card, Empty, Facts, LinkButton, Pager, Titled } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { inWords, storeOptions } from '../ui/words.ts';

const PATH = '/admin/products';
const PAGE_SIZE = 50;

type Shown = Record<string, string>;

function StockBadge({ carried, availability, quantity }: StoreTerms): JSX.Element {
  if (!carried) return <Badge>Not carried</Badge>;
  if (availability !== 'in_stock') return <Badge tone="bad">{inWords(availability)}</Badge>;
  return <Badge tone="good">{quantity === null ? 'In stock' : `${quantity.toLocaleString('en')} in stock`}</Badge>;
}

const list: Screen = {
  path: PATH,
  async show(desk) {
    const { q, after } = desk.query;
    const query = { query: q, store: desk.query.store, offset: after, limit: PAGE_SIZE };
    const { products, total, store, currency } = await desk.call<ProductList>('list_products', { query });
    const [stores, next] = [storeOptions(desk.shop), Number(after ?? 0) + PAGE_SIZE];
    const importing = (
      <LinkButton href="/admin/import" icon="file-up" look="primary">
        Import a file
      </LinkButton>
    );
    return (
      <Page title="Products" lead={counted(total, 'product') + (q ? ' found' : '')} tools={importing}>
        {(total > 0 || q) && (
          <Filters>
            <Input name="q" label="Search" placeholder="Name, category or barcode" type="search" value={q} />
            {stores.length > 1 && <Select name="store" label="Store" options={stores} value={store} />}
          </Filters>
        )}
        <Card>
          <Table
            rows={products}
            columns={[
              [
                'Product',
                ({ id, title, image, brand, size, category }) => (
                  <Titled title={title} image={image} href={`${PATH}/${encodeURIComponent(id)}`}>
                    {[brand, size, category].filter(Boolean).join(' · ')}
                  </Titled>
                ),
              ],
              ['Stock', StockBadge],
              [
                'Price',
                ({ price, regular_price, sold_by }) => (
                  <>
                    {price < regular_price && <s class="muted">{formatMoney(regular_price, currency)}</s>}{' '}
                    {formatMoney(price, currency)}
                    {sold_by !== 'each' && ` / ${sold_by}`}
                  </>
                ),
                'number',
              ],
            ]}
            empty={
              <Empty icon="apple" title={q ? 'No product matches' : 'No products yet'}>
                {!q && 'Import a spreadsheet with a code, a name and a price for each.'}
              </Empty>
            }
          />
        </Card>
        <Pager next={next < total ? next : undefined} />
      </Page>
    );
  },
};

function priceText(amount: number | undefined, currency: string): string {
  return amount === undefined ? '' : decimalAmount(amount, currency);
}

/** The values that a form started with. Only those that were changed are sent, so that a sale meanwhile is not undone. */
function Before({ shown }: { shown: Shown }): JSX.Element {
  return (
    <>
      {Object.entries(shown).map(([name, value]) => (
        <Hidden name={`was_${name}`} value={value} />
      ))}
    </>
  );
}

function changesIn({ form }: Desk): Record<string, unknown> {
  const changed = ['price', 'sale_price', 'quantity', 'availability'].filter(
    (name) => form.raw(name) !== form.raw(`was_${name}`),
  );
  if (changed.includes('price') && !form.text('price') && !form.text('subject'))
    throw new InvalidInput('$.price', 'is required.');
  return Object.fromEntries(
    changed.map((name) => [name, (name === 'quantity' ? form.number(name) : form.text(name)) ?? null]),
  );
}

function StoreForm({ terms, isOnly }: { terms: ProductDetail['stores'][number]; isOnly: boolean }): JSX.Element {
  const { currency } = useDesk().shop;
  const { store_code, name, has_own_price, regular_price, quantity, availability } = terms;
  const hasPrice = !isOnly || has_own_price;
  const shown = {
    price: has_own_price ? priceText(regular_price, currency) : '',
    quantity: String(quantity ?? ''),
    availability,
  };
  const states = [...new Set(['in_stock', 'out_of_stock', availability])].map(
    (state) => [state, inWords(state)] as const,
  );
  return (
    <Card title={isOnly ? 'Stock' : name} tools={<StockBadge {...terms} />}>
      <Form action="save" subject={store_code} class="in-line">
        <Before shown={shown} />
        {hasPrice && <Input name="price" label="Own price" type="number" value={shown.price} placeholder="As above" />}
        <Input name="quantity" label="Counted" type="number" value={shown.quantity} placeholder="Not counted" />
        <Select name="availability" label="Availability" options={states} value={availability} />
        <Submit look="plain">Save</Submit>
      </Form>
    </Card>
  );
}

/** A picture that the product file links to is changed there. */
function Picture({ url = '' }: { url?: string }): JSX.Element {
  const desk = useDesk();
  const isOurs = url === `${desk.shop.url}/images/${encodeURIComponent(desk.params.id as string)}.png`;
  if (!isOurs) return <img class="portrait" src={url} alt="" />;
  return (
    <label class="dropzone picture">
      <input type="file" accept="image/*" data-to={desk.url.pathname} />
      {/* The browser must not show the one that it kept. */}
      <img class="portrait" src={`${url}?at=${Date.now()}`} alt="" />
      <span class="muted">Choose a photo, or drop it here</span>
      <span role="status" />
    </label>
  );
}

const detail: Screen = {
  path: `${PATH}/:id`,
  async show(desk) {
    const { product, stores, currency } = await desk.call<ProductDetail>('get_product', { params: desk.params });
    const shown = {
      price: priceText(product.regular_price, currency),
      sale_price: priceText(product.sale_price, currency),
    };
    const unit = product.sold_by === 'each' ? currency : `${currency} a ${product.sold_by}`;
    return (
      <Page title={product.title} lead={product.category} back={[PATH, 'Products']}>
        <div class="columns">
          <div class="stack">
            <Card title="Price" lead="The next file that you import replaces what you change here.">
              <Form action="save" class="in-line">
                <Before shown={shown} />
                <Input name="price" label={`Regular (${unit})`} type="number" value={shown.price} required />
                <Input name="sale_price" label="On sale at" type="number" value={shown.sale_price} />
                <Submit look="plain">Save</Submit>
              </Form>
            </Card>
            {stores.map((terms) => (
              <StoreForm terms={terms} isOnly={stores.length === 1} />
            ))}
          </div>
          <Card>
            <Picture url={product.image} />
            <Facts
              facts={{
                Id: <code>{product.id}</code>,
                Barcode: product.gtin,
                Brand: product.brand,
                Size: product.size,
                'Minimum age': product.minimum_age,
                Description: product.description,
              }}
            />
          </Card>
        </div>
      </Page>
    );
  },
  async receive(desk) {
    await desk.call('put_image', { params: { name: desk.params.id as string }, upload: desk.request.raw });
    return { to: desk.url.pathname };
  },
  actions: {
    async save(desk) {
      const changes = changesIn(desk);
      const change = (store_code?: string): Promise<ProductDetail> =>
        desk.call('change_product', { params: desk.params, body: { ...changes, store_code } });
      const store = desk.form.text('subject');
      if (Object.keys(changes).length === 0) return { notice: 'Nothing was changed.' };
      // A lone store's stock is put on the product, where its next product file will replace it. A store's own
      // figure would hide that file's for good, so it is set only if there already is one.
      if (store && desk.shop.stores.all.length === 1 && !('price' in changes)) {
        const terms = (await change()).stores[0] as object;
        if (Object.entries(changes).some(([name, value]) => terms[name as keyof object] !== value)) await change(store);
      } else await change(store);
      return { notice: 'Saved.' };
    },
  },
};

export const PRODUCT_SCREENS: Screen[] = [list, detail];
