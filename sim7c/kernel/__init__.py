"""The rules. Plain Python that numba also compiles; it knows nothing of files, agents or plots."""
