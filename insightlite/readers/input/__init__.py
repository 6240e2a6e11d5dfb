"""The input layer: bytes and text, handled once for every reader."""
