"""What outlives a conversation: entries, sessions and handoffs, kept apart by scope.

The hooks import `context` on every prompt, so it and all that it imports stay light.
"""
