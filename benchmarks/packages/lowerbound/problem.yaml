problem_format_version: 2025-09
name: Lower Bound
uuid: f39b30e8-93ab-5e92-897d-9f6a9a2ed3e2
languages: [c]
limits:
  time_limit: 1
