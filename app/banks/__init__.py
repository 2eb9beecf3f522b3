"""Problem banks of other judges. Each format is converted into a package."""
