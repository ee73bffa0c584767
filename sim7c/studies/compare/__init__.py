"""What edits do, measured on a list of variants: `compare` and `sweep`."""
