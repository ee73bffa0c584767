"""Playing a scenario, and the tables and charts of its games: `run` and `read_results`."""
