"""Yordanova's method as published, her grammatical baseline, and the calibrated test across a corpus."""
