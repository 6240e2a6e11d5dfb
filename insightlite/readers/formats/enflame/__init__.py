"""Enflame GCU: the text and CSV of topsprof and tcu, and torch_gcu traces."""
