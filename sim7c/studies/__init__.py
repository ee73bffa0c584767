"""The studies, each of which answers one question by playing many games.

Each has a folder with its method, its table rows, the text of its findings and its public function.
"""
