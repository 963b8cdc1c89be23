"""Downloads the small model that the tests run, and writes it in llama.cpp's format.

Usage: small_model.py OUT.gguf. Needs gguf and huggingface_hub.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def download(name):
    return Path(hf_hub_download(MODEL, name)).read_bytes()


def tensors(safetensors):
    """numpy has no bfloat16, which is the upper half of a float32."""
    size = int.from_bytes(safetensors[:8], "little")
    header, data = json.loads(safetensors[8 : 8 + size]), memoryview(safetensors)[8 + size :]
    header.pop("__metadata__", None)
    for name, entry in header.items():
        if entry["dtype"] != "BF16":
            sys.exit(f"{name} is {entry['dtype']}, not BF16")
        halves = np.frombuffer(data[slice(*entry["data_offsets"])], "<u2")
        yield name, (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def add_shape(writer, config):
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)


def add_tokenizer(writer, config):
    tokenizer = json.loads(download("tokenizer.json"))
    ids, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    kinds = [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(json.loads(download("tokenizer_config.json"))["chat_template"])


def add_weights(writer, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    q8 = gguf.GGMLQuantizationType.Q8_0
    for name, weights in tensors(download("model.safetensors")):
        if heads := rotated.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring rows, where the original pairs the two halves.
            halves = weights.reshape(heads, 2, -1, weights.shape[1])
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        new_name = names.get_name(name, try_suffixes=(".weight",))
        if weights.ndim == 2:
            writer.add_tensor(new_name, gguf.quantize(weights, q8), raw_dtype=q8)
        else:
            writer.add_tensor(new_name, weights)


def main(out):
    unfinished = out.with_suffix(".part")
    config, writer = json.loads(download("config.json")), gguf.GGUFWriter(unfinished, "llama")
    for add in (add_shape, add_tokenizer, add_weights):
        add(writer, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    unfinished.replace(out)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
