"""Meeting a designer's balance targets: `tune` finds edits that meet them, and `verify` checks them."""
