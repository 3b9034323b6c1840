"""The commands of `python -m glarray`. Each module has a `run` that returns the exit status."""
