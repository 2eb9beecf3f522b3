"""Models of a problem's input: learning one, and generating and shrinking inputs with it."""
