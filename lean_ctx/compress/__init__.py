"""The engine: a command, its exit status and its output go in; less text comes out."""
