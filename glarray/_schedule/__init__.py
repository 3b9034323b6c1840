"""From a graph to a plan. Nothing here has side effects or sees data."""
