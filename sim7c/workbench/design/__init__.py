"""The logic of the map editor and the card editor, on plain data and apart from any view.

A change is a function that alters a `CurseDesign`. `drafting.py` then turns the difference into a tab's unsaved edits.
"""
