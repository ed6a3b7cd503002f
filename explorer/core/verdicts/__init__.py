"""Whether a measure has a property: from stored verdicts, a search or a proof."""
