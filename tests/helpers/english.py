"""Finding English that has slipped into Chinese text."""

import re

# Commands, code, and the names of tools.
_KEPT = re.compile(
    r"`[^`]*`|<style.*?</style>|<pre.*?</pre>|<code.*?</code>|<[^>]*>|&\w+;|/\S+|--[\w-]+"
    r"|msprof op( simulator)?|insightlite [a-z]+|printf\(.*",
    re.DOTALL,
)
_PROSE = re.compile(r"(?<![\w.-])[A-Za-z][a-z]* [a-z]{2,}(?![\w(.=])")


def english_in(texts):
    """The texts that have two English words in a row."""
    return sorted({text for text in texts if _PROSE.search(_KEPT.sub("|", text))})
