"""Runs a command as it would run bare, and shows its output compressed."""
