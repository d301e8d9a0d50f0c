"""Puts lean-ctx into shells and agents, and takes it out again."""
