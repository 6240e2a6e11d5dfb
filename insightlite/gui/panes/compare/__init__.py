"""The panes that stand in for the usual ones while a run is compared with the baseline."""
