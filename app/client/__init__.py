"""The commands that talk to a judge over HTTP."""
