"""Bytes, text, archives and sheets, whichever tool wrote them."""
