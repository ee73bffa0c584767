"""A referee in plain Python, which shares no logic with the kernel.

It plays a game again from the scenario's content. The log supplies only what chance and the players decide: which
card was drawn, who helped, where an item went. Everything else the referee works out, and the log must agree.
"""
