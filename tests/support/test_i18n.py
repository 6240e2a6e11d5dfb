from pathlib import Path

from babel.messages.extract import extract_from_dir

import insightlite


def test_babel_extracts_the_texts_of_every_layer():
    found = {message for _, _, message, _, _ in extract_from_dir(Path(insightlite.__file__).parent)}
    assert {"the folder is empty", "Drop a profile here", "Zoom in", ("{count} core", "{count} cores")} <= found
