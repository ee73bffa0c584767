"""The public calls and their result objects, one file a call. `sim7c/__init__.py` exports them."""
