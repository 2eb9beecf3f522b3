problem_format_version: 2025-09
name: Longest Drive
uuid: e20448bd-c0ea-568d-a41e-ddb5780f8fd3
limits:
  time_limit: 1
