"""Meeting a designer's goals: `tune` finds the edits, and `verify` checks the goals."""
