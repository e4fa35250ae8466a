"""The methods, as scikit-learn estimators. They know nothing of files or the command line."""
