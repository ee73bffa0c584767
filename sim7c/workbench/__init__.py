"""The workbench, which is sim7c's front end in the browser. Like the command line, it uses only the public API."""
