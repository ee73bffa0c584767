"""Which action is best in a position: `advise`."""
