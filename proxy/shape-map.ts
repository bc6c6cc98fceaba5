import { hash } from 'node:crypto';

const MOST_SHAPES = 10_000;
const LONGEST_KEY = 1024;

/** A key of bounded length. */
export function shapeKey(description: string): string {
  return description.length > LONGEST_KEY ? hash('sha256', description, 'base64') : description;
}

/** Something about each of the shapes of statement that were noted last. */
export class ShapeMap<Value> extends Map<string, Value> {
  override set(key: string, value: Value): this {
    // A map keeps the order of insertion, so its first entry is the stalest.
    this.delete(key);
    if (this.size >= MOST_SHAPES) this.delete(this.keys().next().value!);
    return super.set(key, value);
  }
}
