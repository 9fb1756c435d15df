"""`python -m eigenlens` is the command too."""

from eigenlens.command import main

main()
