"""The history on disk: one SQLite file in the user's data folder. With transactions, two windows lose nothing."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from insightlite.history.records import Facts, Record
from insightlite.support.errors import InputError, file_error
from insightlite.support.folders import data_dir
from insightlite.support.i18n import _

FORMAT_VERSION = 1
STORE_FAILED = "history-store"  # a code of InputError

# Neither limit counts or touches a run with a name or a note.
_MOST_RUNS, _MOST_BYTES = 20_000, 500 * 10**6
_WAIT_FOR_OTHERS_S = 20

# Paths are bytes, as a file's name need not be valid text. Figures and files lie apart, so listing is quick.
_TABLES = (
    """CREATE TABLE runs (id INTEGER PRIMARY KEY AUTOINCREMENT, place BLOB, stamp TEXT, path BLOB, recorded_at REAL,
        name TEXT DEFAULT '', note TEXT DEFAULT '', facts BLOB)""",
    "CREATE INDEX runs_by_place ON runs (place)",
    "CREATE INDEX runs_by_path ON runs (path, stamp)",
    """CREATE TABLE kept (path BLOB, stamp TEXT, is_copy INTEGER, size INTEGER, content BLOB,
        PRIMARY KEY (path, stamp, is_copy))""",
)
_RECORDS = "SELECT id, place, stamp, path, recorded_at, name, note, facts FROM runs"
_ITS_RUNS = "runs WHERE runs.path = kept.path AND runs.stamp = kept.stamp"
_decode_facts = msgspec.msgpack.Decoder(Facts).decode


class Entry(NamedTuple):
    """A run that has been read."""

    path: str
    recorded_at: float
    facts: list[Facts]  # one for each of its kernels
    figures: bytes
    copy: bytes | None


class Kept(NamedTuple):
    figures: bytes | None
    copy: bytes | None


class HistoryStore:
    """Each call has its own connection, so any thread may make it. Raises InputError, which names the file."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def of_user(cls) -> "HistoryStore":
        return cls(data_dir() / "history.sqlite3")

    def revision(self) -> tuple[int, int] | None:
        """It changes with every write, whoever makes it."""
        with contextlib.suppress(OSError):
            status = self.path.stat()
            return status.st_mtime_ns, status.st_size
        return None

    def under(self, folder: Path) -> list[Record]:
        """With those of the place that the path lies in."""
        prefix, around = os.fsencode(folder / "_")[:-1], [os.fsencode(each) for each in (folder, *folder.parents)]
        records = self._select(
            f"WHERE (place >= ? AND place < ?) OR place IN ({', '.join('?' * len(around))})",
            *(prefix, prefix[:-1] + bytes([prefix[-1] + 1]), *around),
        )
        outside = set(map(str, folder.parents))
        return [
            each
            for each in records
            if each.place not in outside or Path(each.path).is_relative_to(folder) or folder.parent == Path(each.path)
        ]

    def numbered(self, number: int) -> Record | None:
        return next(iter(self._select("WHERE id = ?", number)), None)

    def named(self, name: str) -> list[Record]:
        return self._select("WHERE name = ?", _text(name))

    def kept_of(self, record: Record) -> Kept:
        with self._connected() as database:
            key = os.fsencode(record.path), record.stamp
            parts = dict(database.execute("SELECT is_copy, content FROM kept WHERE path = ? AND stamp = ?", key))
        return Kept(parts.get(0), parts.get(1))

    def add(self, place: str, stamp: str, entries: Sequence[Entry], is_one_run: bool) -> list[Record]:
        """If the place `is_one_run` for good, or was last seen half written, its records are brought up to date."""
        with self._connected(writes=True) as database:
            earlier = _records(database, "WHERE place = ?", os.fsencode(place))
            if not any(record.stamp == stamp for record in earlier):  # else another window was faster
                outdated = [record for record in earlier if is_one_run or record.facts.may_grow]
                not_before = max((record.recorded_at for record in earlier if not is_one_run), default=0)
                for entry in entries:
                    _insert(
                        database, place, stamp, entry._replace(recorded_at=max(entry.recorded_at, not_before)), outdated
                    )
                database.executemany("DELETE FROM runs WHERE id = ? AND name || note = ''", [(x.id,) for x in outdated])
                _trim(database)
            return _records(database, "WHERE place = ? AND stamp = ?", os.fsencode(place), stamp)

    def label(self, number: int, name: str | None = None, note: str | None = None) -> None:
        """None leaves that one as it is, whoever set it."""
        with self._connected(writes=True) as database:
            texts = (None if text is None else _text(text) for text in (name, note))
            database.execute(
                "UPDATE runs SET name = IFNULL(?, name), note = IFNULL(?, note) WHERE id = ?", (*texts, number)
            )

    def forget(self, numbers: Sequence[int]) -> None:
        with self._connected(writes=True) as database:
            database.executemany("DELETE FROM runs WHERE id = ?", [(number,) for number in numbers])
            _trim(database)

    def _select(self, condition: str, *values: object) -> list[Record]:
        if not self.path.exists():
            return []
        with self._connected() as database:
            return _records(database, condition, *values)

    @contextlib.contextmanager
    def _connected(self, writes: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(0o600)  # it will hold the user's source code
            with contextlib.closing(sqlite3.connect(self.path, _WAIT_FOR_OTHERS_S, isolation_level=None)) as database:
                self._prepare(database)
                with database:
                    database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                    yield database
        except OSError as error:
            raise InputError(str(file_error(self.path, error)), STORE_FAILED) from error
        except (sqlite3.Error, msgspec.DecodeError) as error:
            text = _("{file}: the history cannot be used ({cause}). If it is damaged, move it away to begin a new one")
            raise InputError(text.format(file=self.path, cause=error), STORE_FAILED) from error

    def _prepare(self, database: sqlite3.Connection) -> None:
        if not _version(database):
            database.execute("PRAGMA auto_vacuum = FULL")
            with database:
                database.execute("BEGIN IMMEDIATE")
                for statement in () if _version(database) else (*_TABLES, f"PRAGMA user_version = {FORMAT_VERSION}"):
                    database.execute(statement)
        if _version(database) > FORMAT_VERSION:
            cause = _("a later release of insightlite wrote this history. Upgrade to use it")
            raise InputError(f"{self.path}: {cause}", STORE_FAILED)


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _text(typed: str) -> str:
    return typed.strip().encode(errors="replace").decode()


def _records(database: sqlite3.Connection, condition: str, *values: object) -> list[Record]:
    return [
        Record(number, os.fsdecode(place), stamp, os.fsdecode(path), at, name, note, _decode_facts(facts))
        for number, place, stamp, path, at, name, note, facts in database.execute(
            f"{_RECORDS} {condition} ORDER BY id", values
        )
    ]


def _insert(database: sqlite3.Connection, place: str, stamp: str, entry: Entry, outdated: list[Record]) -> None:
    """A record that takes an outdated one's place has its number, name and note, and removes it from that list."""
    path = os.fsencode(entry.path)
    for facts in entry.facts:
        alike = (x for x in outdated if len(entry.facts) == 1 or x.facts.work == facts.work)
        old = next((x for x in alike if x.path == entry.path or x.facts.run_name == facts.run_name), None)
        if old:
            outdated.remove(old)
        label = (old.id, old.name, old.note) if old else (None, "", "")
        database.execute(
            """REPLACE INTO runs (id, name, note, place, stamp, path, recorded_at, facts)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
            (*label, os.fsencode(place), stamp, path, entry.recorded_at, encoded(facts)),
        )
    for is_copy, content in enumerate((entry.figures, entry.copy)):
        if content:
            database.execute("REPLACE INTO kept VALUES (?, ?, ?, ?, ?)", (path, stamp, is_copy, len(content), content))


def encoded(content: msgspec.Struct) -> bytes:
    """A name from a profile may hold what is no valid text. The hook gets translated texts and numpy's numbers."""
    plain = msgspec.to_builtins(content, enc_hook=lambda own: "".join(own) if isinstance(own, str) else own.item())
    return msgspec.msgpack.encode(_valid(plain))


def _valid(value: object) -> object:
    if isinstance(value, dict):
        return {_valid(key): _valid(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_valid(part) for part in value]
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _trim(database: sqlite3.Connection) -> None:
    """Copies of files go before figures, and the oldest first."""
    database.execute(
        "DELETE FROM runs WHERE id IN (SELECT id FROM runs WHERE name || note = '' ORDER BY id DESC LIMIT -1 OFFSET ?)",
        (_MOST_RUNS,),
    )
    database.execute(f"DELETE FROM kept WHERE NOT EXISTS (SELECT 1 FROM {_ITS_RUNS})")
    newest_first = f"(SELECT MAX(recorded_at) FROM {_ITS_RUNS}) DESC, rowid DESC"
    database.execute(
        f"""DELETE FROM kept WHERE rowid IN (SELECT row FROM (
            SELECT rowid AS row, SUM(size) OVER (ORDER BY is_copy, {newest_first}) AS total FROM kept
            WHERE NOT EXISTS (SELECT 1 FROM {_ITS_RUNS} AND name || note != '')
        ) WHERE total > ?)""",
        (_MOST_BYTES,),
    )
