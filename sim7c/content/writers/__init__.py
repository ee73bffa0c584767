"""Writing scenarios as TOML files and spreadsheets."""
