"""One streaming pass over documents, into bounded tallies that add up."""
