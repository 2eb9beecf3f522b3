name: Making Change
