"""The bundled sample profiles. They are synthetic: the format is genuine, the timings come from a model."""

import lzma
from pathlib import Path

from insightlite.support.disk_cache import in_writable_folder
from insightlite.support.errors import file_error
from insightlite.support.files import write_atomically
from insightlite.support.folders import cache_dir, resources_dir

DEMO = "add-printf"


def unpack_samples() -> Path:
    """Returns a folder with one subfolder per sample."""
    try:
        return in_writable_folder(lambda root: _unpack(root / "samples"))
    except OSError as error:
        raise file_error(cache_dir(), error) from error


def _unpack(folder: Path) -> Path:
    for packed in (resources_dir() / "samples").glob("*.bin.xz"):
        target = folder / packed.name.removesuffix(".bin.xz") / "visualize_data.bin"
        content = lzma.decompress(packed.read_bytes())
        if not target.is_file() or target.read_bytes() != content:
            target.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(target, content)
    return folder
