import type { JSX } from 'preact';
import { AUDIT_DAYS, type AuditEntry } from '../../staff/audit.ts';
import type { Screen } from '../desk.ts';
import { orderLink } from '../orders/shared.tsx';
import { Page } from '../ui/page.tsx';
import { Card, Empty, Pager, Titled } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { inWords, moment } from '../ui/words.ts';

/** The admin routes, in a grocer's words. */
const DEEDS: Record<string, string> = {
  accept_order: 'Accepted an order',
  pick_order: 'Picked',
  set_order_status: 'Moved an order on',
  refund_order: 'Refunded',
  report_hand_off_order: 'Reported an order',
  change_product: 'Changed a product',
  push_changes: 'Sent prices or stock',
  put_image: 'Added a photo',
  delete_image: 'Removed a photo',
  upload_file: 'Uploaded a file',
  import_upload: 'Ran an import',
  import_file: 'Ran an import',
  run_feed: 'Fetched a feed',
  put_store: 'Saved a store',
  delete_store: 'Removed a store',
  change_settings: 'Changed settings',
  create_shopper: 'Added a shopper',
  update_shopper: 'Changed a shopper',
  set_shopper_by_login: 'Saved a shopper',
  delete_shopper: 'Deleted a shopper',
  end_shopper_access: "Unlinked a shopper's agents",
  create_admin_key: 'Created an API key',
  revoke_admin_key: 'Revoked an API key',
  invite_staff: 'Added a person',
  change_staff: 'Changed a person',
  remove_staff: 'Removed a person',
  create_password_link: 'Made a password link',
  set_password: 'Chose a password',
  retry_webhook: 'Retried a webhook',
  dismiss_empty_search: 'Dismissed a search',
  try_shopping: 'Tried a shopping list',
  run_doctor: 'Checked readiness',
};

function Detail({ text }: { text: string }): JSX.Element {
  const [, order, label, rest = text] = /^(order_\w+) (\w+)(.*)$/s.exec(text) ?? [];
  return (
    <>
      {order && <a href={orderLink({ id: order })}>Order {label}</a>}
      {rest}
    </>
  );
}

export const CHANGES_SCREEN: Screen = {
  path: '/admin/changes',
  async show(desk) {
    const query = { before: desk.query.after };
    const page = await desk.call<{ changes: AuditEntry[]; has_more: boolean }>('list_changes', { query });
    return (
      <Page title="Changes" lead={`What staff and API keys changed in the last ${AUDIT_DAYS} days.`}>
        <Card>
          <Table
            rows={page.changes}
            columns={[
              [
                'What',
                ({ action, detail }) => (
                  <Titled title={DEEDS[action] ?? inWords(action)}>
                    <Detail text={detail} />
                  </Titled>
                ),
              ],
              ['Who', ({ actor }) => actor],
              ['When', ({ at }) => moment(desk.shop, at), 'number'],
            ]}
            empty={<Empty icon="scroll-text" title="Nothing has been changed lately" />}
          />
        </Card>
        <Pager next={page.has_more ? page.changes.at(-1)?.id : undefined} />
      </Page>
    );
  },
};
