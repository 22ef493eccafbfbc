"""Slot filling as a library: no database, no server."""
