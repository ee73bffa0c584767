"""The workbench's views, and the larger parts of each."""
