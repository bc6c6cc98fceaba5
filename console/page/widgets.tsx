import type { ComponentChildren } from 'preact';
import type { LastQuery } from '../../sql/variables/parallel-variables.js';
import { count } from './format.js';

interface Parent {
  readonly children?: ComponentChildren;
}

export type Tone = 'good' | 'warning' | 'bad' | 'accent' | 'plain';

export function Card({ title, aside, children }: Parent & { title: string; aside?: ComponentChildren }) {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside && <div class="aside">{aside}</div>}
      </header>
      {children}
    </section>
  );
}

export function Badge({ tone, children }: Parent & { tone: Tone }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** Nothing, without a text. */
export function Notice({ text, tone = 'bad' }: { text: string | false | undefined; tone?: Tone }) {
  if (!text) return null;
  return (
    <p class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      {text}
    </p>
  );
}

/** Each share is from 0 to 1, and they are laid end to end. */
export function Meter({ shares, children }: Parent & { shares: readonly number[] }) {
  return (
    <div class="meter">
      <div class="track">
        {shares.map((share) => (
          <div style={{ width: `${100 * share}%` }} />
        ))}
      </div>
      <span>{children}</span>
    </div>
  );
}

export function Figures({ figures }: { figures: Readonly<Record<string, string>> }) {
  return (
    <dl class="figures">
      {Object.entries(figures).map(([label, value]) => (
        <div class="card">
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Where({ ran }: { ran: LastQuery }) {
  if (ran.engine === 'source') return <Badge tone="warning">source</Badge>;
  const { workers, nodes = 1 } = ran;
  return <Badge tone="accent">{count(workers, 'worker') + (nodes > 1 ? ` × ${nodes} nodes` : '')}</Badge>;
}

/** One line, which opens to the whole statement. */
export function Sql({ text }: { text: string }) {
  return (
    <details class="sql">
      <summary>{text}</summary>
      <pre>{text}</pre>
    </details>
  );
}

export interface Column<Row> {
  readonly title: string;
  readonly cell: (row: Row) => ComponentChildren;
  /** `wide` takes the room that is left. */
  readonly kind?: 'number' | 'wide' | undefined;
}

interface TableProps<Row> {
  readonly rows: readonly Row[];
  readonly columns: readonly Column<Row>[];
  readonly empty: string;
  /** For rows that move, so that what is open in one stays with it. */
  readonly keyOf?: (row: Row) => string;
}

export function Table<Row>({ rows, columns, empty, keyOf }: TableProps<Row>) {
  if (rows.length === 0) return <p class="empty">{empty}</p>;
  return (
    <div class="scroller">
      <table>
        <thead>
          <tr>
            {columns.map(({ title, kind }) => (
              <th class={kind}>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, i) => (
            <tr key={keyOf?.(row) ?? i}>
              {columns.map(({ cell, kind }) => (
                <td class={kind}>{cell(row)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
