import { type Tensor, TOKEN_TYPES, writeGguf } from "./gguf.ts";

const WIDTH = 288;
const INNER = 32;
const END = "<|im_end|>";
/** What it reaches for when a grammar forbids its script: whatever ends a JSON value soonest. */
const FALLBACKS = [END, '"', "}", "]", ",", "0"];

const TEMPLATE = `
{%- if tools %}{{ "<|im_start|>system\\n" + tools | tojson + "<|im_end|>\\n" }}{% endif %}
{%- for message in messages %}
  {{- "<|im_start|>" + message.role + "\\n" }}
  {%- if message.reasoning_content %}{{ "<think>\\n" + message.reasoning_content + "\\n</think>" }}{% endif %}
  {{- message.content or "" }}
  {%- for call in message.tool_calls or [] %}
    {{- '<tool_call>\\n{"name": "' + call.function.name + '", "arguments": ' }}
    {{- call.function.arguments | tojson + "}\\n</tool_call>" }}
  {%- endfor %}
  {{- "<|im_end|>\\n" }}
{%- endfor %}
{%- if add_generation_prompt %}{{ "<|im_start|>assistant\\n" }}{% endif %}`;

interface TinyOptions {
  trainedContext?: number;
  /** Each takes 128 bytes of attention cache for every token of the context. */
  heads?: number;
  template?: string;
}

/** The byte-level alphabet of GPT-2's tokenizer, which spells unprintable bytes with letters from U+0100 on. */
function byteTokens(): string[] {
  let unprintable = 0;
  return Array.from({ length: 256 }, (_, byte) => {
    const isPrintable = (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
    return String.fromCodePoint(isPrintable ? byte : 256 + unprintable++);
  });
}

function tensor(name: string, shape: number[], valueAt: (row: number, column: number) => number): Tensor {
  const columns = shape.at(-1) ?? 1;
  const length = shape.reduce((product, size) => product * size);
  const values = Float32Array.from({ length }, (_, index) => valueAt(Math.floor(index / columns), index % columns));
  return { name: `${name}.weight`, shape, type: "F32", data: new Uint8Array(values.buffer) };
}

/**
 * Writes a Qwen3 model of one megabyte, for tests that need the real engine but no download. Its only layer is empty,
 * so each token follows from the one before: it says `script`, piece by piece, and for ever if a piece repeats.
 */
export async function writeTinyModel(
  path: string,
  script: string[],
  { trainedContext = 1_000_000, heads = 1, template = TEMPLATE }: TinyOptions = {},
): Promise<void> {
  const controls = ["<|im_start|>", END];
  const pieces = [...new Set(script)];
  const tokens = [...byteTokens(), "ĀĀ", ...controls, ...pieces];
  const typeOf = (token: string): number =>
    TOKEN_TYPES[controls.includes(token) ? "control" : pieces.includes(token) ? "userDefined" : "normal"];
  // A prompt ends with a line break.
  const chain = [tokens["\n".charCodeAt(0)], ...script];
  const next = new Map(script.map((piece, index) => [chain[index], piece]));
  const score = (to: number, from: number): number => {
    const token = tokens[to] ?? "";
    if (next.get(tokens[from]) === token) return 10;
    if (FALLBACKS.includes(token)) return FALLBACKS.length - FALLBACKS.indexOf(token);
    return /^[!-~]$/.test(token) ? 0 : -1;
  };
  const [zero, one] = [(): number => 0, (): number => 1];

  const metadata = {
    "general.architecture": "qwen3",
    "general.name": "Qwen3 Tiny",
    "qwen3.block_count": 1,
    "qwen3.context_length": trainedContext,
    "qwen3.embedding_length": WIDTH,
    "qwen3.feed_forward_length": INNER,
    "qwen3.attention.head_count": heads,
    "qwen3.attention.head_count_kv": heads,
    "qwen3.attention.key_length": INNER,
    "qwen3.attention.value_length": INNER,
    "qwen3.attention.layer_norm_rms_epsilon": { float: 1e-6 },
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": "qwen2",
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": tokens.map(typeOf),
    "tokenizer.ggml.merges": ["Ā Ā"],
    "tokenizer.ggml.bos_token_id": tokens.indexOf(END),
    "tokenizer.ggml.eos_token_id": tokens.indexOf(END),
    "tokenizer.ggml.add_bos_token": false,
    "tokenizer.chat_template": template,
  };
  await writeGguf(path, metadata, [
    tensor("token_embd", [tokens.length, WIDTH], (row, column) => Number(row === column)),
    tensor("output", [tokens.length, WIDTH], score),
    ...["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"].map((name) => tensor(name, [WIDTH], one)),
    ...["attn_q_norm", "attn_k_norm"].map((name) => tensor(`blk.0.${name}`, [INNER], one)),
    ...["attn_q", "attn_k", "attn_v"].map((name) => tensor(`blk.0.${name}`, [heads * INNER, WIDTH], zero)),
    tensor("blk.0.attn_output", [WIDTH, heads * INNER], zero),
    ...["ffn_gate", "ffn_up"].map((name) => tensor(`blk.0.${name}`, [INNER, WIDTH], zero)),
    tensor("blk.0.ffn_down", [WIDTH, INNER], zero),
  ]);
}
