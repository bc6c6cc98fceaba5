/** The end of a slice. */
import type { Column } from '../../sql/expression.js';
import { collationOf } from '../../sql/functions/collations.js';
import type { SqlType } from '../../sql/types.js';
import type { Slice } from '../plan/physical.js';
import type { ChunkShape } from '../runtime/chunk-writer.js';
import { exactForm, exchangeFormat, isInt32, isWide } from '../runtime/formats.js';
import { hashOf } from './compare.js';
import { baseOf, elementsFrom } from './elements.js';
import type { Loop } from './loop.js';
import { leadsByValue } from './probe.js';
import { element, isString, storedForm, textOf } from './values.js';

const HASH_FORMAT = exchangeFormat(exactForm(0, 0), false);

export function compileChunkOutput(
  loop: Loop,
  { output, exchange }: Slice,
  partitionBits: number,
): { writer: string; shape: ChunkShape } {
  const { code, row } = loop;
  const values = output.map((column) => row.value(column));
  const formats = values.map((value, i) =>
    exchangeFormat(storedForm(value, output[i]!.type), value.isNull !== undefined),
  );
  const elements = values.map((value, i) => element(code, value, output[i]!.type, formats[i]!));

  const keys = 'keys' in exchange ? exchange.keys : [];
  const joinKeys =
    exchange.kind === 'join-table' ? keys.map(({ id }) => output.findIndex((column) => column.id === id)) : [];
  const measured = formats.flatMap(({ form }, i) =>
    isWide(form) || (isInt32(form) && form.kind === 'exact' && joinKeys.includes(i)) ? [i] : [],
  );
  if (keys.length > 0 && !leadsByValue(joinKeys.map((i) => formats[i]!))) {
    elements.push(
      hashOf(
        code,
        keys.map((key) => row.typed(key)),
      ),
    );
    formats.push(HASH_FORMAT);
  }

  const shape = { formats, measured, partitionBits: exchange.kind === 'repartition' ? partitionBits : undefined };
  const writer = code.program.member('output', `new ChunkWriter(memory, ${code.program.parameter(shape)})`);
  const { count, locals } = loop.roomIn(
    writer,
    formats.map(({ array }, i) => ['out', baseOf(array, `${writer}.columns[${i}]`)]),
  );
  for (const [i, value] of elements.entries())
    code.line(`${elementsFrom(formats[i]!.array, locals[i]!)(count)} = ${value};`);
  code.line(`${count}++;`);
  return { writer, shape };
}

/** The character set to convert a column to, unless the bytes that we hold are what the client is sent. */
function conversionOf(type: SqlType, resultCharset: string): string | undefined {
  const own = collationOf(type).charset;
  const target = resultCharset === 'binary' ? own : resultCharset;
  return own === 'binary' || own === 'ascii' || target === 'utf8mb4' ? undefined : target;
}

export function compileResultOutput(loop: Loop, columns: readonly Column[], resultCharset: string): string {
  const { code, row } = loop;
  const { program } = code;
  const writer = program.member('output', 'new TextRowWriter()');
  code.line(`${writer}.beginRow();`);
  for (const column of columns) {
    const { value, type } = row.typed(column);
    let write: string;
    if (isString(value)) {
      const charset = conversionOf(type, resultCharset);
      const converter = charset && program.member('charset', `findCharset(${program.parameter(charset)})`);
      write = converter ? `convertedText(${textOf(code, value)}, ${converter})` : `text(${textOf(code, value)})`;
    } else write = `number(${value.code}, ${program.member('spell', `spellerFor(${program.parameter(type)})`)})`;
    code.line(value.isNull ? `if (${value.isNull}) ${writer}.null(); else ${writer}.${write};` : `${writer}.${write};`);
  }
  code.line(`${writer}.endRow();`);
  loop.pauseWhen(`${writer}.full`);
  return writer;
}
