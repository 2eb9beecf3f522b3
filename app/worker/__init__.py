"""What runs when the queue hands out a job."""
