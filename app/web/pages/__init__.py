"""The pages that students and instructors share. One module a topic."""
