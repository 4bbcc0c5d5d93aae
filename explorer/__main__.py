from explorer.cli import main

main(prog_name="tokenizer-explorer")
