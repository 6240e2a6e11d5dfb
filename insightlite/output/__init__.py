"""Analysis results as text and JSON, and the colours that pictures share."""
