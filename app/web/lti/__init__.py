"""The pages that an LMS leads to."""
