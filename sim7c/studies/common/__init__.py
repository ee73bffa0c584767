"""What the studies share: the session of one call, the two scales, and the base class of their results."""
