"""What an agent works out from the tables before it plays. Plain Python; it knows no card by name."""
