import type { ComponentChildren, JSX } from 'preact';
import { InvalidInput } from '../../errors.ts';
import type { StaffMember } from '../../staff/members.ts';
import { assetUrl } from '../assets.ts';
import { useDesk } from '../desk.ts';
import { Icon, type IconName } from './icon.tsx';
import { Notice } from './parts.tsx';
import { problemOf } from './words.ts';

type Entry = [path: string, name: string, icon: IconName];

const ORDERS: Entry = ['/admin/orders', 'Orders', 'shopping-basket'];

const OWNER_MENU: Record<string, Entry[]> = {
  '': [['/admin', 'Home', 'house'], ORDERS],
  Shop: [
    ['/admin/products', 'Products', 'apple'],
    ['/admin/import', 'Import', 'file-up'],
    ['/admin/stores', 'Stores', 'store'],
    ['/admin/shoppers', 'Shoppers', 'user-round'],
    ['/admin/settings', 'Settings', 'settings'],
  ],
  Agents: [
    ['/admin/try', 'Try it', 'sparkles'],
    ['/admin/agents', 'Activity', 'activity'],
    ['/admin/readiness', 'Readiness', 'stethoscope'],
  ],
  Access: [
    ['/admin/staff', 'Staff', 'users'],
    ['/admin/keys', 'API keys', 'key-round'],
    ['/admin/changes', 'Changes', 'scroll-text'],
  ],
};

export function Document({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  const { name } = useDesk().shop.settings;
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · ${name}`}</title>
        <link rel="icon" href="data:," />
        <link rel="stylesheet" href="/styles/theme.css" />
        <link rel="stylesheet" href={assetUrl('console.css')} />
        <script type="module" src={assetUrl('console.js')} />
      </head>
      <body>{children}</body>
    </html>
  );
}

export function Brand({ href }: { href: string }): JSX.Element {
  const { settings, sandbox } = useDesk().shop;
  return (
    <a class="brand" href={href}>
      <span class="brand-mark">
        <Icon name="leaf" />
      </span>
      <span class="brand-name">
        {settings.name}
        {sandbox && <small>Sandbox</small>}
      </span>
    </a>
  );
}

function Menu({ member }: { member: StaffMember }): JSX.Element {
  const section = useDesk().url.pathname.split('/', 3).join('/');
  const link = ([path, name, icon]: Entry): JSX.Element => (
    <a href={path} aria-current={path === section ? 'page' : undefined}>
      <Icon name={icon} />
      {name}
    </a>
  );
  return (
    <nav id="menu" popover="auto" aria-label="Console">
      {Object.entries(member.role === 'owner' ? OWNER_MENU : { '': [ORDERS] }).map(([heading, entries]) => (
        <div>
          {heading && <p>{heading}</p>}
          {entries.map(link)}
        </div>
      ))}
      <div class="me">{link(['/admin/account', member.name, 'circle-user-round'])}</div>
    </nav>
  );
}

/** What the last form did, or why it was refused. A fault in one field is explained beside that field. */
export function Outcome(): JSX.Element {
  const { notice, fault } = useDesk();
  return (
    <>
      {notice && <Notice tone="good">{notice}</Notice>}
      {fault && (
        <Notice tone="bad">
          {fault instanceof InvalidInput
            ? `Nothing was saved: ${nameOf(fault.path)} ${problemOf(fault)}`
            : fault.message}
        </Notice>
      )}
    </>
  );
}

/** `$.offers[2].percent_off` is "percent off". */
function nameOf(path: string): string {
  return /\.([^.[]+)(\[\d+\])?$/.exec(path)?.[1]?.replaceAll('_', ' ') ?? 'the form';
}

export interface PageProps {
  title: string;
  lead?: ComponentChildren;
  back?: [path: string, name: string];
  /** Buttons beside the title. */
  tools?: ComponentChildren;
  isNarrow?: boolean;
  children: ComponentChildren;
}

export function Page({ title, lead, back, tools, isNarrow, children }: PageProps): JSX.Element {
  return (
    <Document title={title}>
      <header class="sidebar">
        <Brand href="/admin" />
        <button type="button" class="button quiet menu-button" popovertarget="menu" aria-label="Menu">
          <Icon name="menu" />
        </button>
        <Menu member={useDesk().member as StaffMember} />
      </header>
      <main class={isNarrow ? 'workspace narrow' : 'workspace'}>
        <div class="page-head">
          <div>
            {back && (
              <a class="back" href={back[0]}>
                <Icon name="chevron-left" />
                {back[1]}
              </a>
            )}
            <h1>{title}</h1>
            {lead && <p class="lead">{lead}</p>}
          </div>
          {tools && <div class="row tools">{tools}</div>}
        </div>
        <Outcome />
        {children}
      </main>
    </Document>
  );
}

/** The frame of a page for someone who has not signed in. */
export function Doorway({ title, lead, children }: PageProps): JSX.Element {
  return (
    <Document title={title}>
      <main class="doorway">
        <Brand href="/admin" />
        <section class="card stack">
          <div>
            <h1>{title}</h1>
            {lead && <p class="lead">{lead}</p>}
          </div>
          <Outcome />
          {children}
        </section>
      </main>
    </Document>
  );
}

export function FaultPage({ text }: { text: string }): JSX.Element {
  const Frame = useDesk().member ? Page : Doorway;
  return (
    <Frame title="That did not work" isNarrow>
      <Notice tone="bad">{text}</Notice>
      <p>
        <a href="/admin">Go to the console</a>
      </p>
    </Frame>
  );
}
