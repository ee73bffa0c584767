"""Fitting an agent's weights to some scenarios: `train`."""
