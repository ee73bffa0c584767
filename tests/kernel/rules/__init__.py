"""A ruling for every numbered rule of docs/rules.md, played on the interpreted kernel with explicit choices."""
