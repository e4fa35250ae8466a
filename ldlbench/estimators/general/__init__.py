"""Methods that serve both tasks: the constant baselines, and our own regressors."""
