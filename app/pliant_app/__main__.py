"""`python -m pliant_app`, which is how Pliant starts its own processes."""

from pliant_app.cli import main

main()
