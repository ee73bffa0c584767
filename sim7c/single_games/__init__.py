"""One game at a time: replays with their transcripts, and `Game` for policies written in Python."""
