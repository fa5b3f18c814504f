"""`python -m sim` is the `hitlab` command."""

from sim.cli import main

main()
