"""What each pixel and sub-row of a lane holds."""
