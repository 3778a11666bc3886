"""A seeded harbour with true perspective, which also gives the true mask and depth."""
