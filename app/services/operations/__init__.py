"""Running an installation: start-up, backups, recovery, status and metrics."""
