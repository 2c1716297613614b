"""Classes: who has joined, what they have sent, and what the board makes of it."""
