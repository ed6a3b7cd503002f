"""The support-confidence curve, and the thresholds that follow from it."""
