"""Published label distribution learners."""
