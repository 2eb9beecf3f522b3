problem_format_version: 2025-09
name: Shelves
uuid: aac9ab94-087c-52c4-8308-c5601e8333ae
limits:
  time_limit: 1
