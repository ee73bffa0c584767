"""Tables worked out from the counts of a run."""
