"""A reader for each tool."""
