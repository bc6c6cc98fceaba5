import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { MyriadError } from '../../sql/errors.js';

const CHUNK_BYTES = 1 << 20;

export function cannotRead(path: string, thrown: unknown): MyriadError {
  return new MyriadError('unavailable', `cannot read ${path}: ${(thrown as Error).message}`);
}

/** A file's bytes, unzipped if its name ends in `.gz`. */
export async function* readChunks(path: string, onFraction?: (fraction: number) => void): AsyncIterable<Uint8Array> {
  try {
    const file = await open(path);
    const { size } = await file.stat();
    const stream = file.createReadStream({ highWaterMark: CHUNK_BYTES });
    const unzipped = (): AsyncIterable<Uint8Array> =>
      pipeline(stream, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined);
    for await (const chunk of /\.gz$/i.test(path) ? unzipped() : stream) {
      onFraction?.(Math.min(1, stream.bytesRead / size));
      yield chunk;
    }
  } catch (thrown) {
    throw cannotRead(path, thrown);
  }
}

/** The same text in UTF-8, without a byte order mark. */
export async function* asUtf8(chunks: AsyncIterable<Uint8Array>, encoding?: string): AsyncIterable<Uint8Array> {
  const decoder = encoding === undefined ? undefined : new TextDecoder(encoding, { fatal: true });
  let first = true;
  for await (const chunk of chunks) {
    if (decoder) yield Buffer.from(decoder.decode(chunk, { stream: true }));
    else yield first && chunk[0] === 0xef && chunk[1] === 0xbb && chunk[2] === 0xbf ? chunk.subarray(3) : chunk;
    first = false;
  }
  decoder?.decode();
}
