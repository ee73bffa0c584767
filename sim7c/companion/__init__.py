"""Answers for a game at a real table: the odds of a draw, a hunt, a craft and a fixed list of actions."""
