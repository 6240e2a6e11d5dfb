"""What the layout of a path says about a file, under any prefix. Paths are normal: forward slashes, and no `..`."""

import posixpath
import re

_GENERATED = re.compile(
    r"(^|/)(auto_gen/|auto_gen_[^/]*$|kernel_meta[^/]*/.*_kernel\.cpp$|\w+_[0-9a-f]{32}\w*_kernel\.cpp$)"
)
_TOOLCHAIN = re.compile(
    r"(^|/)("
    r"(aarch64|x86_64|arm64)-linux|asc/(impl|include)|tikcpp|tikcfw|include/ascendc|ascendc/include"  # CANN
    r"|(impl|include)/(basic|adv|c|simt|micro)_api"  # its headers, as their own repository has them
    r"|(bisheng|ccec)_compiler|bishengir|lib(64)?/clang|include/c\+\+|usr/include"  # compilers
    r"|triton/(language|runtime|backends)"
    r")/"
)
# The first group is the folder that a toolchain is installed in.
_TOOLCHAIN_ROOTS = (
    re.compile(r"(.*?/)(aarch64|x86_64|arm64)-linux/"),
    re.compile(r"((.*?/)?(ascend-toolkit|Ascend/cann[^/]*)/)"),
)
_KNOWN_HEADER_LIBRARY = re.compile(r"(^|/)(include/(catlass|tla|act|pto)|tl_templates)/")
_LOWEST_LAYERS = re.compile(r"/(tile|arch|layout|tla)/")
_PUBLIC_HEADERS = re.compile(r"((?:.*/)?([^/]+)/)(?:include/[^/]+|src)/")  # the holder's path, and its name
_PARTS_OF_A_PROJECT = {"common", "shared", "utils", "src", "csrc", "kernel", "kernels", "op_kernel"}
_DEPENDENCIES = re.compile(
    r"(^|/)(3rd_?party|third[-_]?party|external|extern|vendor|_?deps|submodules|(site|dist)-packages)/", re.IGNORECASE
)
# Folders that hold many projects, so that sharing one says nothing.
_SHARED_FOLDER = re.compile(
    r"([A-Za-z]:)?/((home|Users)/([^/]+/)?|(root|opt|usr|usr/local|tmp|var|srv|mnt|data)/)?|.*/(site|dist)-packages/"
)
_INSTALLED = re.compile(r"/(opt|usr)/|.*/(\w*conda\d?|miniforge\d?|\.?venv|\.local|\.cache)/")
_TRANSLATION_UNITS = (".asc", ".c", ".cc", ".cce", ".cpp", ".cu", ".cxx", ".py")


def is_generated(path: str) -> bool:
    return _GENERATED.search(path) is not None


def is_toolchain(path: str) -> bool:
    return _TOOLCHAIN.search(path) is not None


def toolchain_roots(path: str) -> list[str]:
    """The compiler's own headers lie under the same root as the toolkit's, in folders that change by release."""
    return [found[1] for root in _TOOLCHAIN_ROOTS if (found := root.match(path))]


def known_header_library(path: str) -> str | None:
    """Its folder."""
    found = _KNOWN_HEADER_LIBRARY.search(path)
    return path[: found.end()] if found else None


def is_lowest_layer(path: str) -> bool:
    """Of a header library: the wrappers of single instructions, which those who edit it leave alone."""
    return _LOWEST_LAYERS.search(path) is not None


def is_translation_unit(path: str) -> bool:
    return path.lower().endswith(_TRANSLATION_UNITS)


def is_included_source(path: str) -> bool:
    """No library is a C++ source file, so one that is inlined into another is the kernel inside its wrapper."""
    return is_translation_unit(path) and not path.endswith(".py") and not _DEPENDENCIES.search(path)


def is_dependency_of(entry: str, path: str) -> bool:
    """Whether it lies where a project keeps other people's code, or is another project's header."""
    if _DEPENDENCIES.search(path.removeprefix(_common_folder(entry, path))):
        return True
    headers = _PUBLIC_HEADERS.match(path)
    return bool(headers and not entry.startswith(headers[1]) and headers[2] not in {*_PARTS_OF_A_PROJECT, ".."})


def is_in_project_of(entry: str, path: str) -> bool:
    if _is_absolute(entry) != _is_absolute(path):  # a relative path is from the build's folder, which is not known
        return not _INSTALLED.match(path)
    common = _common_folder(entry, path)
    return common == folder_of(entry) or not _SHARED_FOLDER.fullmatch(common)


def folder_of(path: str) -> str:
    """With its last slash; empty for a bare name."""
    return path[: path.rfind("/") + 1]


def _common_folder(one: str, other: str) -> str:
    return folder_of(posixpath.commonprefix([one, other]))


def _is_absolute(path: str) -> bool:
    return re.match(r"([A-Za-z]:)?/", path) is not None
