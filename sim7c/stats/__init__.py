"""Statistics as pure functions on numbers and arrays: estimates, intervals, paired differences and margins."""
