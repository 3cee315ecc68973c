import type { ComponentChildren } from 'preact';
import type { Shop } from '../../shop/shop.ts';
import type { IconName } from '../ui/icon.tsx';
import type { FieldGroup, FieldSpec } from './fields.tsx';

/** A list in the settings, whose entries are edited one at a time. */
export interface EntryList<Entry = never> {
  path: string;
  title: string;
  /** What one entry is called. */
  noun: string;
  /** What it means that there is none. */
  whenEmpty: string;
  fields: FieldSpec[];
  /** What the form for a new entry starts with. */
  blank?(shop: Shop): object;
  describe(entry: Entry, shop: Shop): [title: string, detail: ComponentChildren];
  /** For entries that are themselves lists: the name of the one field that holds them. */
  bareField?: string;
}

/** One page of settings. */
export interface Topic {
  slug: string;
  title: string;
  icon: IconName;
  summary: string;
  groups?: FieldGroup[];
  list?: EntryList;
}
