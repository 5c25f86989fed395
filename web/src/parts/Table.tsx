import type { ComponentChildren } from "preact";

import { hrefWith } from "../state/address";

export interface Column<T> {
  heading: string;
  cell: (row: T) => ComponentChildren;
  /** Is the value of the address's `sort` that a first click on the heading chooses. */
  sort?: string;
  class?: string;
}

interface Props<T> {
  label: string;
  columns: (Column<T> | false)[];
  rows: T[];
  keyOf?: (row: T) => string;
  /** Is the current order, with "-" in front if the largest comes first. */
  sort?: string;
  /** With this, each row becomes a block on a narrow screen. Otherwise the table scrolls. */
  stacks?: boolean;
  empty?: string;
}

function Heading<T>({ column, sort = "" }: { column: Column<T>; sort?: string }) {
  if (!column.sort) return <th class={column.class}>{column.heading}</th>;
  const field = column.sort.replace(/^-/, "");
  const order = { [field]: "ascending", [`-${field}`]: "descending" } as const;
  const next = { [field]: `-${field}`, [`-${field}`]: field }[sort] ?? column.sort;
  return (
    <th class={`sortable ${column.class ?? ""}`} aria-sort={order[sort]}>
      <a href={hrefWith({ sort: next })}>{column.heading}</a>
    </th>
  );
}

export function Table<T>({ label, columns, rows, keyOf, sort, stacks, empty }: Props<T>) {
  if (rows.length === 0 && empty) return <p class="muted">{empty}</p>;
  const shown = columns.filter((column) => column !== false);
  return (
    <div class={stacks ? "table stacks" : "table"} role="group" aria-label={label} tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {shown.map((column, index) => (
              <Heading key={index} column={column} sort={sort} />
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={keyOf?.(row) ?? index}>
              {shown.map((column, place) => (
                <td key={place} class={column.class} data-heading={column.heading}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
