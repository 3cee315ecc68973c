import type { FastifyInstance } from 'fastify';
import type { JSX } from 'preact';
import { SAMPLE_RECIPE } from '../agent/trial.ts';
import { MCP_PATH } from '../protocol/discovery.ts';
import type { Services } from '../protocol/services.ts';
import type { Shop } from '../shop/shop.ts';
import { PROFILE_PATH } from '../ucp.ts';
import { Page, PlainPage, sendPage } from './page.tsx';
import { linkedCartPath } from './permalink-routes.tsx';

export function shopRoutes(app: FastifyInstance, services: Services): void {
  const { live } = services;
  app.get('/', (request, reply) =>
    sendPage(reply, <HomePage shop={live.current} cartPath={linkedCartPath(services, request)} />),
  );

  app.get<{ Params: { type: string } }>('/policies/:type', (request, reply) => {
    const shop = live.current;
    const policy = shop.settings.policies.find(({ type }) => type === request.params.type);
    if (!policy?.text)
      return sendPage(reply, <PlainPage shop={shop} title="Not found" text="There is no such policy." />, 404);
    return sendPage(reply, <PlainPage shop={shop} title={policy.title} text={policy.text} />);
  });
}

function TryForm(): JSX.Element {
  return (
    <form method="post" action="/try#result">
      <input type="hidden" name="do" value="try" />
      <label class="field">
        Try it: paste a recipe, one ingredient on each line
        <textarea name="items" rows={6} value={SAMPLE_RECIPE} required />
      </label>
      <button type="submit" class="primary">
        Shop like an agent
      </button>
    </form>
  );
}

function HomePage({ shop, cartPath }: { shop: Shop; cartPath?: string }): JSX.Element {
  const addresses = { 'UCP profile': PROFILE_PATH, 'REST API': '/openapi.json' };
  return (
    <Page shop={shop} title="Shop here with your AI assistant">
      {cartPath && (
        <p class="notice">
          Your link has filled a cart. <a href={cartPath}>Open your cart</a>
        </p>
      )}
      <section class="card">
        <p>Give your assistant a recipe or a list. It finds the products, fills a cart, and sends you a link to it.</p>
        <p>
          Your addresses, stores and linked agents are in <a href="/account">your account</a>.
        </p>
        {shop.sandbox && <TryForm />}
        <h2>For agents</h2>
        <dl class="facts">
          <dt>MCP</dt>
          <dd>{shop.url + MCP_PATH}</dd>
          {Object.entries(addresses).map(([name, path]) => (
            <>
              <dt>{name}</dt>
              <dd>
                <a href={path}>{shop.url + path}</a>
              </dd>
            </>
          ))}
        </dl>
      </section>
    </Page>
  );
}
