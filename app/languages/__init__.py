"""The languages, as data, and what each needs done to a source file."""
