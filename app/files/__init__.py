"""Reading any file that a user sends: its name, its kind, its encoding, and zips."""
