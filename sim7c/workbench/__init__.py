"""The workbench: a front end in the browser. Like the command line, it uses only the public API."""
