"""The best possible play of a small scenario whose decisions are which action to take and how many cards to draw."""
