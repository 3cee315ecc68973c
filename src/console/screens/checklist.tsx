import type { JSX } from 'preact';
import { hasDeliveryArea } from '../../locations/directory.ts';
import { UNNAMED_SHOP } from '../../settings/schema.ts';
import type { Shop } from '../../shop/shop.ts';
import { isCharged } from '../settings/price-topics.ts';
import { Icon } from '../ui/icon.tsx';
import { Card, LinkButton, Titled } from '../ui/parts.tsx';

interface Step {
  title: string;
  detail: string;
  href: string;
  isDone: boolean;
  isOptional?: true;
}

export function stepsOf(shop: Shop, hasOrders: boolean): Step[] {
  const { stores, catalog, settings } = shop;
  return [
    {
      title: 'Name your shop',
      detail: `Agents and shoppers know it as "${settings.name}".`,
      href: '/admin/settings/shop',
      isDone: settings.name !== UNNAMED_SHOP,
      isOptional: true,
    },
    {
      title: 'Add your store',
      detail: 'Its name, address and opening hours.',
      href: '/admin/stores/new',
      isDone: stores.all.length > 0,
    },
    {
      title: 'Import your products',
      detail: 'From a spreadsheet or your till.',
      href: '/admin/import',
      isDone: catalog.range.products.length > 0,
    },
    {
      title: 'Say where you deliver',
      detail: 'Until then, agents are offered pickup.',
      href: '/admin/stores',
      isDone: stores.all.some(hasDeliveryArea),
      isOptional: true,
    },
    {
      title: 'Set your tax',
      detail: 'Until then, none is charged.',
      href: '/admin/settings/tax',
      isDone: settings.tax.rates.some((rate) => isCharged(rate, shop)),
      isOptional: true,
    },
    {
      title: 'Add your policies',
      detail: 'Terms, privacy and refunds.',
      href: '/admin/settings/policies',
      isDone: settings.policies.length > 0,
      isOptional: true,
    },
    {
      title: 'Place a test order',
      detail: 'Fill a cart as an agent does, open it, and check out.',
      href: '/admin/try',
      isDone: hasOrders,
    },
  ];
}

export function Checklist({ steps }: { steps: Step[] }): JSX.Element {
  const done = steps.filter(({ isDone }) => isDone).length;
  const next = steps.find(({ isDone, isOptional }) => !isDone && !isOptional);
  return (
    <Card title="Set up your shop" lead={`${done} of ${steps.length} done`}>
      <ol class="lines checklist">
        {steps.map((step) => (
          <li class={step.isDone ? 'done' : undefined}>
            <Icon name={step.isDone ? 'circle-check' : 'circle-dashed'} />
            <Titled title={step.title} href={step.isDone ? undefined : step.href}>
              {step.isDone ? 'Done' : `${step.isOptional ? 'Optional. ' : ''}${step.detail}`}
            </Titled>
            {!step.isDone && (
              <LinkButton href={step.href} look={step === next ? 'primary' : 'plain'}>
                Start
              </LinkButton>
            )}
          </li>
        ))}
      </ol>
    </Card>
  );
}
