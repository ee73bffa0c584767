"""Content as the flat records and effect bytecode that the kernel reads."""
