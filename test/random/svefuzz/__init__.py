"""Random ACLE programs that check a compiler against its own -O0 code."""
