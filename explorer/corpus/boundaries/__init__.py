"""Whether tokens are cut at morphemes, at a lexer's tokens, or at groups of digits."""
