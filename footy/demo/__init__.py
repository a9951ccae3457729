"""A fictional league and cup, published as real sources publish theirs."""
