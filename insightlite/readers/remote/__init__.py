"""Profiles on a server, read through the system's OpenSSH client."""
