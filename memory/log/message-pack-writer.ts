import { Packr } from 'msgpackr';

export const codec = new Packr({ useRecords: false, variableMapSize: true, skipValues: [undefined] });

const [FIX_MAP, FIX_ARRAY, FIX_STRING, FALSE, TRUE] = [0x80, 0x90, 0xa0, 0xc2, 0xc3];
const [FLOAT_32, FLOAT_64, UINT_32, ARRAY_32] = [0xca, 0xcb, 0xce, 0xdd];
const [MAX_FIX_INT, MAX_FIX_COUNT, MAX_FIX_STRING_LENGTH] = [0x7f, 15, 31];
const INITIAL_BYTES = 64 * 1024;

/**
 * Writes MessagePack item by item. For the small records of each tick this is several times as fast as
 * building arrays for msgpackr, which encodes every other value.
 */
export class MessagePackWriter {
  #bytes = Buffer.allocUnsafeSlow(INITIAL_BYTES);
  #view = new DataView(this.#bytes.buffer);
  #length = 0;

  reset(): void {
    this.#length = 0;
    if (this.#bytes.length > INITIAL_BYTES) this.#resize(INITIAL_BYTES);
  }

  /** A view of what was written, which is valid until `reset`. */
  getBytes(): Buffer {
    return this.#bytes.subarray(0, this.#length);
  }

  writeArrayHeader(itemCount: number): this {
    if (itemCount <= MAX_FIX_COUNT) return this.#writeByte(FIX_ARRAY + itemCount);
    const offset = this.#writeTag(ARRAY_32, 4);
    this.#view.setUint32(offset, itemCount);
    return this;
  }

  writeNumber(value: number): this {
    if (value >>> 0 === value) {
      if (value <= MAX_FIX_INT) return this.#writeByte(value);
      const offset = this.#writeTag(UINT_32, 4);
      this.#view.setUint32(offset, value);
    } else if (Math.fround(value) === value) {
      const offset = this.#writeTag(FLOAT_32, 4);
      this.#view.setFloat32(offset, value);
    } else {
      const offset = this.#writeTag(FLOAT_64, 8);
      this.#view.setFloat64(offset, value);
    }
    return this;
  }

  writeString(text: string): this {
    const { length } = text;
    if (length > MAX_FIX_STRING_LENGTH) return this.writePacked(text);
    const offset = this.#writeTag(FIX_STRING + length, length);
    const bytes = this.#bytes;
    let usedBits = 0;
    for (let index = 0; index < length; index++) usedBits |= bytes[offset + index] = text.charCodeAt(index);
    if (usedBits < 0x80) return this;
    this.#length = offset - 1;
    return this.writePacked(text);
  }

  writeBoolean(value: boolean): this {
    return this.#writeByte(value ? TRUE : FALSE);
  }

  /** For a small value, such as an action's parameters. */
  writeValue(value: unknown): this {
    if (typeof value === 'number') return this.writeNumber(value);
    if (typeof value === 'string') return this.writeString(value);
    if (typeof value === 'boolean') return this.writeBoolean(value);
    if (Array.isArray(value)) {
      this.writeArrayHeader(value.length);
      for (const item of value) this.writeValue(item);
      return this;
    }
    return value?.constructor === Object
      ? this.#writeMap(value as Record<string, unknown>)
      : this.writePacked(value);
  }

  writePacked(value: unknown): this {
    const packed = codec.pack(value);
    const offset = this.#reserve(packed.length);
    this.#bytes.set(packed, offset);
    return this;
  }

  #writeMap(map: Record<string, unknown>): this {
    const offset = this.#reserve(1);
    let count = 0;
    for (const key in map) {
      const value = map[key];
      if (value === undefined) continue;
      if (++count > MAX_FIX_COUNT) {
        this.#length = offset;
        return this.writePacked(map);
      }
      this.writeString(key).writeValue(value);
    }
    this.#bytes[offset] = FIX_MAP + count;
    return this;
  }

  #writeByte(byte: number): this {
    this.#writeTag(byte, 0);
    return this;
  }

  /** Returns the offset of the payload. */
  #writeTag(tag: number, payloadBytes: number): number {
    const offset = this.#reserve(1 + payloadBytes);
    this.#bytes[offset] = tag;
    return offset + 1;
  }

  /** Returns their offset. It may replace `#bytes` and `#view`. */
  #reserve(byteCount: number): number {
    const offset = this.#length;
    this.#length += byteCount;
    if (this.#length > this.#bytes.length) this.#resize(2 * this.#length);
    return offset;
  }

  #resize(capacity: number): void {
    const bytes = Buffer.allocUnsafeSlow(capacity);
    this.#bytes.copy(bytes, 0, 0, this.#length);
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer);
  }
}
