"""What every layer may use: errors, translation, folders and settings."""
