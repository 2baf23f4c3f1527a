"""Each thing that can happen in a competition, as one function."""
