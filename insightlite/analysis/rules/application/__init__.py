"""The rules and the verdict for an application's launches."""
