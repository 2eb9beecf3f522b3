problem_format_version: 2025-09
name: Brackets
uuid: 0f3b2435-6dfc-58a0-b366-6efc7eb8a99d
limits:
  time_limit: 1
