"""Files to the model. Nothing outside this package knows a vendor's formats."""
