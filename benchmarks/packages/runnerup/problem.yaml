name: Runner-up
