"""The document model in which every result is described, and its rendering as text, HTML, figures and files."""
