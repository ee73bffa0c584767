"""An exact solver for small scenarios in which the only decisions are which action to take and how many to draw."""
