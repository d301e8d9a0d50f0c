"""What lean-ctx saved and cost, for people to read."""
