"""What Ascend's pipes and instructions mean, whichever tool recorded them."""
