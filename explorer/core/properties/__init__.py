"""What each property asks of a measure, and the search for counterexamples."""
