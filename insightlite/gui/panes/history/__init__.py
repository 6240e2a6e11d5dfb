"""Each kernel's runs in order, and a run that only the history still has."""
