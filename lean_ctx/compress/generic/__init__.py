"""Reducers that need no knowledge of the command."""
