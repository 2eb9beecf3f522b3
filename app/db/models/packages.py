"""What an imported problem brings with it."""
