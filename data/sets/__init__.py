"""What is trained on, what is held out, and how batches are drawn."""
