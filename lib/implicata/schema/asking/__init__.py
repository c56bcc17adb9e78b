"""Columns that the user asks for with a question, or teaches by example."""
