import { writeFile } from "node:fs/promises";

const ALIGNMENT = 32;
const VALUE_TYPES = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };
const TENSOR_TYPES = { F32: 0, BF16: 30 };

/** A bare number is an unsigned integer, and a list of numbers is one of signed integers. */
export type Metadata = Record<string, string | boolean | number | { float: number } | string[] | number[]>;

export interface Tensor {
  name: string;
  /** Outermost first, as PyTorch has it. */
  shape: number[];
  type: keyof typeof TENSOR_TYPES;
  data: Uint8Array;
}

export const TOKEN_TYPES = { normal: 1, control: 3, userDefined: 4 };

const u32 = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number): Buffer => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const text = (value: string): Buffer => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const paddingAfter = (length: number): Buffer => Buffer.alloc((ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT);

function encode(value: Metadata[string]): Buffer[] {
  if (typeof value === "string") return [u32(VALUE_TYPES.string), text(value)];
  if (typeof value === "boolean") return [u32(VALUE_TYPES.bool), Buffer.of(Number(value))];
  if (typeof value === "number") return [u32(VALUE_TYPES.uint32), u32(value)];
  if ("float" in value) return [u32(VALUE_TYPES.float32), Buffer.from(Float32Array.of(value.float).buffer)];
  const itemType = typeof value[0] === "number" ? VALUE_TYPES.int32 : VALUE_TYPES.string;
  const items = value.map((item) => (typeof item === "number" ? u32(item) : text(item)));
  return [u32(VALUE_TYPES.array), u32(itemType), u64(value.length), Buffer.concat(items)];
}

/** Writes version 3 of llama.cpp's model format. */
export async function writeGguf(path: string, metadata: Metadata, tensors: Tensor[]): Promise<void> {
  const entries = Object.entries(metadata);
  const parts = [Buffer.from("GGUF"), u32(3), u64(tensors.length), u64(entries.length)];
  for (const [key, value] of entries) parts.push(text(key), ...encode(value));
  let offset = 0;
  for (const { name, shape, type, data } of tensors) {
    parts.push(text(name), u32(shape.length), ...shape.toReversed().map(u64), u32(TENSOR_TYPES[type]), u64(offset));
    offset += data.length + paddingAfter(data.length).length;
  }
  const sections = [Buffer.concat(parts), ...tensors.map(({ data }) => data)];
  await writeFile(
    path,
    sections.flatMap((section) => [section, paddingAfter(section.length)]),
  );
}
