"""The loop that plays whole games with an agent, and the views of a game in progress."""
