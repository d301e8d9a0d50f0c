"""Python for the outputs that data cannot describe. `reduce = "NAME"` calls NAME.reduce."""
