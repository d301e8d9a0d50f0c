"""Reads a command line to learn which tools will print, and what was asked of their output."""
