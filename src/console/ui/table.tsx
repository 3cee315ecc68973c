import type { ComponentChildren, JSX } from 'preact';

export type Column<Row> = [head: string, cell: (row: Row) => ComponentChildren, kind?: 'number' | 'tools'];

interface TableProps<Row> {
  rows: readonly Row[];
  columns: Column<Row>[];
  /** Shown in place of a table with no rows. */
  empty?: JSX.Element;
}

/** On a phone each row becomes a block, headed by its first cell. */
export function Table<Row>({ rows, columns, empty }: TableProps<Row>): JSX.Element | null {
  if (rows.length === 0) return empty ?? null;
  return (
    <table>
      <thead>
        <tr>
          {columns.map(([head, , kind]) => (
            <th scope="col" class={kind}>
              <span>{head}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            {columns.map(([head, cell, kind]) => (
              <td class={kind} data-head={head}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
