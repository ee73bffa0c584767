"""How hard a curse is, and why parties lose: `margin`, `explain` and `write_report`."""
