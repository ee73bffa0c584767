"""The rules, in plain Python that numba also compiles.

Labels such as A2 or C7 are the rule numbers of docs/rules.md. docs/glossary.md explains seat, site, die, stock and the
other terms. A set of seats, dice or action types is an integer with one bit for each member.
"""
