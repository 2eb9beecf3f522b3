"""The processes that judge: their heartbeats, and the languages that they must have."""
