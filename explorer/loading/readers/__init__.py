"""One reader a file format. Each takes the options and the files, and gives a tokenizer."""
