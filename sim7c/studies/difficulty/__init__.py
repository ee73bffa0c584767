"""The difficulty study: how hard a curse is, and why parties lose.

`study.py` holds the parts of the study. `margin`, `explain` and `write_report` each choose some of those parts.
"""
