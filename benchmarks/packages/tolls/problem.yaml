problem_format_version: 2025-09
name: Tolls
uuid: f6acf214-89c9-5b21-9cbe-edc2fd0b4eb5
limits:
  time_limit: 1
