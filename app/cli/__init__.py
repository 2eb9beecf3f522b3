"""The gridjudge command, and the wiring of everything below it."""
