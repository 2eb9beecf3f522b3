"""Who is in the class, and which assignments they have."""
