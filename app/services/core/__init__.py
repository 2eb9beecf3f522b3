"""What every service uses: the context, paging, stored bytes and the life cycle of jobs."""
