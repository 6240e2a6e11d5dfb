"""What each instruction waited for: the critical path, idle causes, overlap and loops."""
