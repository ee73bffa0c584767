"""The planning that an agent does before play, in ordinary Python. `assembly.make_plan` is the entry point.

Planning reads only the scenario's tables and knows no card by name, so it works for any curse. It puts the goals in
order (routes.py), chooses the terrains to cross (itinerary.py), and forecasts what each card will save on the way
(forecast.py). The docstring of `sim7c.agents` defines the terms.
"""
