name: The Way Home
