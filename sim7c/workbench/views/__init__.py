"""The views that the navigation bar switches between, and the panels and dialogs that they contain."""
