"""A fast simulator for routes, which are fixed lists of actions with no decisions.

It plays many games at once with SIMD instructions. Each game occupies one lane (one element) of the vectors.
"""
