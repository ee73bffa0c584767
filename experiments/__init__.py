"""The studies behind docs/findings.md. README.md says how to run and write one."""
