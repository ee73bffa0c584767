"""The loops that play games: whole games with an agent, and routes on SIMD lanes."""
