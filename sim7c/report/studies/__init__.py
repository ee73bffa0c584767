"""The balancing studies in words, tables and charts, each made from what its `--json` prints."""
