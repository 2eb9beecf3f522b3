problem_format_version: 2025-09
name: Best Stretch
uuid: 2f72413b-e7be-5d9b-aaed-072c1a0a45f1
limits:
  time_limit: 1
