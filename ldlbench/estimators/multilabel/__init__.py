"""Published multi-label learners."""
