name: Talks
