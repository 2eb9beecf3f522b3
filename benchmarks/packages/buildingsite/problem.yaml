problem_format_version: 2025-09
name: Building Site
uuid: d442addc-474e-5384-8b85-5f4c5eafd7fe
limits:
  time_limit: 1
