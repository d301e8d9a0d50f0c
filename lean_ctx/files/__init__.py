"""Reading, searching and editing files for few tokens. docs/reading-files.md is the manual."""
