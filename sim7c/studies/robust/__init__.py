"""Which conclusions hold whatever the assumed values really are: `robust`."""
