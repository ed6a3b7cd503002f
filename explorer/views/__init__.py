"""For each tab: its state, which is also its link, and the values that it shows and exports."""
