"""Numerical machinery that the methods share. Matrices of scores are l×n: a label a row."""
