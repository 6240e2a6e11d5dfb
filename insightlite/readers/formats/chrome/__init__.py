"""Chrome traces of any tool, and what the readers of particular tools build on."""
