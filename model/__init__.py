"""The networks and everything they need: no HTTP server, no printing, no settings."""
