"""The verbs of the pattern format."""
