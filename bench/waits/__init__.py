"""The parts of everything.py: its rows, their inputs, and the three interfaces that do their jobs."""
