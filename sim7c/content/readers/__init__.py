"""Reading users' files: scenarios, spreadsheets, routes, positions and agents."""
