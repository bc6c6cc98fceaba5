/** How a result's rows are encoded. It is plain data, since workers do the encoding. */
export type RowFormat =
  | { readonly protocol: 'text' }
  /** For prepared statements. Without `wireTypes`, columns have the types that `columnDefinition` gives them. */
  | { readonly protocol: 'binary'; readonly wireTypes?: readonly number[] };

export const TEXT_ROWS: RowFormat = { protocol: 'text' };
export const BINARY_ROWS: RowFormat = { protocol: 'binary' };
