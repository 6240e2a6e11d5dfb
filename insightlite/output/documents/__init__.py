"""The `--json` documents. Their keys are a contract: add, never rename or remove."""
