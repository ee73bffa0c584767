"""Figures, pages and transcripts."""
