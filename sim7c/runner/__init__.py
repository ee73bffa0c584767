"""Playing many games: on threads or a Dask cluster, with progress updates, checkpoints and a cache.

Start with `variants.py` for what is played, `tally.py` for what is counted, and `playing.py` for the loop.
"""
