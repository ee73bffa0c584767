"""`python -m sim7c`."""

from sim7c.cli import main

if __name__ == "__main__":
    main()
