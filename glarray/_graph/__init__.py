"""What is to be computed: dtypes, layouts, nodes, the table of ops and kernel specs."""
