// Turns IBM's own weights into a GGUF file. llama.cpp's converter would do it too, but needs Python and PyTorch.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { RemoteFile } from "../../electron/core/models/builtin/download.ts";
import { type Metadata, type Tensor, TOKEN_TYPES, writeGguf } from "./gguf.ts";

export const GRANITE = {
  repository: "ibm-granite/granite-4.0-350m",
  revision: "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2",
};

export const GRANITE_FILES: RemoteFile[] = [
  { file: "config.json", bytes: 1_764, sha256: "089690e22b9eafadcdd385afa5b6f3ea2446674ff5398c71df23be059d7c795d" },
  {
    file: "tokenizer.json",
    bytes: 7_153_421,
    sha256: "e2bad66439538cb4d5a7580680932432ed9ece9d3b8577e675512bdf11599253",
  },
  {
    file: "chat_template.jinja",
    bytes: 6_418,
    sha256: "9524df67b77a7b25a2dfee898f75b316a157eb9d855b51e32aeac79d7c8a83ce",
  },
  {
    file: "model.safetensors",
    bytes: 704_786_224,
    sha256: "21bc1ccaf0eb6a8a503addd93cb7422df71129de0a641a5525e4a665813b6dfc",
  },
].map((it) => ({ ...GRANITE, ...it, name: `${GRANITE.repository}/${it.file}` }));

interface Config {
  hidden_size: number;
  shared_intermediate_size: number;
  num_hidden_layers: number;
  num_attention_heads: number;
  num_key_value_heads: number;
  max_position_embeddings: number;
  vocab_size: number;
  rope_theta: number;
  rms_norm_eps: number;
  attention_multiplier: number;
  embedding_multiplier: number;
  residual_multiplier: number;
  logits_scaling: number;
  bos_token_id: number;
  eos_token_id: number;
  pad_token_id: number;
}

interface Tokenizer {
  model: { vocab: Record<string, number>; merges: [string, string][] };
  added_tokens: { id: number; content: string; special: boolean }[];
}

type Weights = Pick<Tensor, "shape" | "data">;

function architecture(config: Config): Metadata {
  return {
    "general.architecture": "granite",
    "general.name": "Granite 4.0 350M",
    "granite.block_count": config.num_hidden_layers,
    "granite.context_length": config.max_position_embeddings,
    "granite.vocab_size": config.vocab_size,
    "granite.embedding_length": config.hidden_size,
    "granite.feed_forward_length": config.shared_intermediate_size,
    "granite.attention.head_count": config.num_attention_heads,
    "granite.attention.head_count_kv": config.num_key_value_heads,
    "granite.attention.layer_norm_rms_epsilon": { float: config.rms_norm_eps },
    "granite.attention.scale": { float: config.attention_multiplier },
    "granite.rope.dimension_count": config.hidden_size / config.num_attention_heads,
    "granite.rope.freq_base": { float: config.rope_theta },
    "granite.embedding_scale": { float: config.embedding_multiplier },
    "granite.residual_scale": { float: config.residual_multiplier },
    "granite.logit_scale": { float: config.logits_scaling },
  };
}

function vocabulary(config: Config, { model, added_tokens }: Tokenizer, template: string): Metadata {
  const tokens: string[] = [];
  const types: number[] = Array(config.vocab_size).fill(TOKEN_TYPES.normal);
  for (const [token, id] of Object.entries(model.vocab)) tokens[id] = token;
  for (const { id, content, special } of added_tokens) {
    tokens[id] = content;
    types[id] = special || content.startsWith("<|") ? TOKEN_TYPES.control : TOKEN_TYPES.userDefined;
  }
  return {
    "tokenizer.ggml.model": "gpt2",
    // llama.cpp's name for the pattern that this tokenizer splits words by.
    "tokenizer.ggml.pre": "dbrx",
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": types,
    "tokenizer.ggml.merges": model.merges.map((pair) => pair.join(" ")),
    "tokenizer.ggml.bos_token_id": config.bos_token_id,
    "tokenizer.ggml.eos_token_id": config.eos_token_id,
    "tokenizer.ggml.padding_token_id": config.pad_token_id,
    "tokenizer.ggml.add_bos_token": false,
    "tokenizer.chat_template": template,
  };
}

function safetensors(file: Buffer): (name: string) => Weights {
  const start = 8 + Number(file.readBigUInt64LE(0));
  const index = JSON.parse(file.toString("utf8", 8, start));
  return (name) => {
    const { shape, data_offsets: offsets } = index[`model.${name}.weight`];
    return { shape, data: file.subarray(start + offsets[0], start + offsets[1]) };
  };
}

function matrix(name: string, weights: Weights): Tensor {
  return { name: `${name}.weight`, type: "BF16", ...weights };
}

/** Norms must be F32, of which BF16 is the upper half. */
function norm(name: string, { shape, data }: Weights): Tensor {
  const widened = Uint32Array.from(new Uint16Array(Uint8Array.from(data).buffer), (half) => half << 16);
  return { name: `${name}.weight`, type: "F32", shape, data: new Uint8Array(widened.buffer) };
}

function selectRows(
  { shape: [rows = 0, columns = 0], data }: Weights,
  count: number,
  source: (row: number) => number,
): Weights {
  const width = data.length / rows;
  const selected = Array.from({ length: count }, (_, row) =>
    data.subarray(source(row) * width, (source(row) + 1) * width),
  );
  return { shape: [count, columns], data: Buffer.concat(selected) };
}

/** PyTorch's rotary embedding pairs a head's two halves, and llama.cpp's pairs neighbours. */
function interleaved(weights: Weights, heads: number): Weights {
  const rows = weights.shape[0] ?? 0;
  const size = rows / heads;
  return selectRows(weights, rows, (row) => row - (row % size) + ((row % size) >> 1) + (row % 2) * (size / 2));
}

function layer(config: Config, read: (name: string) => Weights, index: number): Tensor[] {
  const from = (name: string): Weights => read(`layers.${index}.${name}`);
  const width = config.shared_intermediate_size;
  const gateAndUp = from("shared_mlp.input_linear");
  return [
    norm("attn_norm", from("input_layernorm")),
    matrix("attn_q", interleaved(from("self_attn.q_proj"), config.num_attention_heads)),
    matrix("attn_k", interleaved(from("self_attn.k_proj"), config.num_key_value_heads)),
    matrix("attn_v", from("self_attn.v_proj")),
    matrix("attn_output", from("self_attn.o_proj")),
    norm("ffn_norm", from("post_attention_layernorm")),
    matrix(
      "ffn_gate",
      selectRows(gateAndUp, width, (row) => row),
    ),
    matrix(
      "ffn_up",
      selectRows(gateAndUp, width, (row) => row + width),
    ),
    matrix("ffn_down", from("shared_mlp.output_linear")),
  ].map((tensor) => ({ ...tensor, name: `blk.${index}.${tensor.name}` }));
}

/** `folder` holds `GRANITE_FILES`. */
export async function convertGranite(folder: string, output: string): Promise<void> {
  const textOf = (file: string): Promise<string> => readFile(join(folder, file), "utf8");
  const config: Config = JSON.parse(await textOf("config.json"));
  const tokenizer: Tokenizer = JSON.parse(await textOf("tokenizer.json"));
  const read = safetensors(await readFile(join(folder, "model.safetensors")));
  const metadata = { ...architecture(config), ...vocabulary(config, tokenizer, await textOf("chat_template.jinja")) };
  await writeGguf(output, metadata, [
    matrix("token_embd", read("embed_tokens")),
    norm("output_norm", read("norm")),
    ...Array.from({ length: config.num_hidden_layers }, (_, index) => layer(config, read, index)).flat(),
  ]);
}
