import type { Shop } from '../shop/shop.ts';
import { INVALID_PARAMS, isObject, type JsonObject, RpcError } from './json-rpc.ts';

const SHOP_FOR = {
  name: 'shop_for',
  title: 'Shop for a recipe or a list',
  description: 'Fills a cart with the items of a recipe or a shopping list, and gives a link to it.',
  arguments: [{ name: 'list', description: 'The recipe or the shopping list.', required: true }],
};

/** What chat clients offer their user as a command. */
export const PROMPTS = [SHOP_FOR];

export function getPrompt({ settings }: Shop, params: JsonObject): object {
  if (params.name !== SHOP_FOR.name)
    throw new RpcError(INVALID_PARAMS, 'There is no such prompt. See prompts/list.', 200);
  const list = isObject(params.arguments) ? params.arguments.list : undefined;
  if (typeof list !== 'string') throw new RpcError(INVALID_PARAMS, '$.params.arguments.list must be a string.', 200);
  const text =
    `Fill a cart at ${settings.name} with the following. Use my saved address or store, or else ask for my postal ` +
    'code. Buy enough of each item, tell me what you could not find, and give me the total and the link to the ' +
    `cart.\n\n${list}`;
  return { description: SHOP_FOR.description, messages: [{ role: 'user', content: { type: 'text', text } }] };
}
