import type { Database } from '../storage/database.ts';
import { FIELDS, type Field } from './fields.ts';
import { type Bytes, OpenFiles } from './formats/files.ts';
import { type Column, missingFields } from './mapping/columns.ts';
import { readMappings } from './mapping/saved.ts';
import { MEANINGS } from './meanings.ts';
import type { ImportKind } from './report.ts';
import { cleanCell } from './rows/cells.ts';
import type { Conventions } from './rows/parsers.ts';
import type { ImportOptions } from './run.ts';
import { Sheet } from './sheet.ts';

const SAMPLES = 3;
const SAMPLE_LENGTH = 100;
/** In the order that settles a tie. */
const KINDS_TO_TRY: ImportKind[] = ['products', 'stores', 'inventory'];

export interface Preview {
  kind: ImportKind;
  columns: (Column & { samples: string[] })[];
  /** Required fields that no column gives. */
  missing: Field[];
  /** What a column may be mapped to. */
  fields: { name: Field; description: string }[];
  conventions: Conventions;
}

/** How a file would be read, with suggestions for unknown columns, for a person to check. It guesses a missing kind. */
export function previewFile(database: Database, content: Bytes, asked: Partial<ImportOptions>): Promise<Preview> {
  return OpenFiles.use(async (files) => {
    const file = await files.copy(content);
    const previews: Preview[] = [];
    for (const kind of asked.kind ? [asked.kind] : KINDS_TO_TRY) {
      const options = { ...asked, kind, acceptSuggestions: true };
      previews.push(
        previewOf(await Sheet.open(file, files, options, await readMappings(database.read, kind)), options),
      );
    }
    const known = ({ columns }: Preview): number => columns.filter(({ field }) => field).length;
    return previews.sort((a, b) => known(b) - known(a) || a.missing.length - b.missing.length)[0] as Preview;
  });
}

function previewOf({ kind, columns, sample, conventions }: Sheet, options: ImportOptions): Preview {
  const samplesAt = (place: number): string[] => {
    const values = new Set(sample.flatMap((row) => cleanCell(row.cells[place])?.slice(0, SAMPLE_LENGTH) ?? []));
    return [...values].slice(0, SAMPLES);
  };
  return {
    kind: options.kind,
    columns: columns.map((column, place) => ({ ...column, samples: samplesAt(place) })).filter(({ header }) => header),
    missing: missingFields(columns, { ...options, kind }),
    fields: (Object.keys(FIELDS[kind]) as Field[]).map((name) => ({ name, description: MEANINGS[name] })),
    conventions: { ...conventions, priceMark: undefined },
  };
}
