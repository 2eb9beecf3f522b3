"""Learning management systems, by LTI 1.3: registration, launches, rosters and grades."""
