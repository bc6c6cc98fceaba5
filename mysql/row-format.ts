/** How a result's rows are encoded. It is plain data, since workers do the encoding. */
export interface RowFormat {
  readonly protocol: 'text';
}

export const TEXT_ROWS: RowFormat = { protocol: 'text' };
