"""The tokenizer in a GGUF file, with the ids that llama.cpp gives."""
