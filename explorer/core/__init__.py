"""The interface that every tokenizer has, and the values that it gives."""
