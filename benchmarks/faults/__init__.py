"""Kills the processes of a working installation, and checks that nothing is lost."""
