"""Monte Carlo simulation and balancing for The 7th Continent."""
