import type { ShopRecord } from '../settings/shop-record.ts';
import type { Database } from '../storage/database.ts';
import type { Mapping } from './mapping/columns.ts';
import type { Findings, ImportKind } from './report.ts';
import type { Sheet } from './sheet.ts';

export interface ImportOptions extends Mapping {
  kind: ImportKind;
  /** The file lists only changes: it withdraws nothing, and columns that it lacks stay as they are. */
  delta?: boolean;
  dryRun?: boolean;
  /** Apply the file even if it looks cut short or implausible. */
  confirm?: boolean;
  /** The store that a file without a store column is for. */
  store?: string;
  /** Of a text file that does not state its own. UTF-8 by default. */
  encoding?: string;
  /** Read unknown headers as the fields that they suggest. */
  acceptSuggestions?: boolean;
  /** It may throw, to stop the import. */
  onProgress?(progress: Progress): void;
}

/** The rows are read first. Then each part, which is the products or one store's shelf, is checked and written. */
export interface Progress {
  rows: number;
  parts_done: number;
  parts: number;
}

/** One import under way. */
export interface Run {
  database: Database;
  shop: ShopRecord;
  options: ImportOptions;
  sheet: Sheet;
  startedAt: number;
  /** Whether an import with these findings goes live. */
  accepts(findings: Findings): boolean;
}
