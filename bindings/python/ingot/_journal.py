"""The rows that earlier runs have made, in an SQLite file on the client. Each is committed as it arrives."""

import json
import os
import sqlite3

from ._tasks import Outcome, Stamps


class Journal:
    """The rows of one job. Without a path it is empty, and nothing lasts."""

    def __init__(self, path: str | os.PathLike[str] | None, job: str) -> None:
        self._job = job
        self._database = sqlite3.connect(path or ":memory:", isolation_level=None)
        # A commit then waits for no disk, and a crash can still lose only the last few.
        self._database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS done (job TEXT, file BLOB, stamps TEXT, row BLOB, PRIMARY KEY (job, file))"
        )

    def stamps(self, file: str) -> Stamps:
        """Those of the files that its row was made from; none if it has no row."""
        query = "SELECT stamps FROM done WHERE job = ? AND file = ?"
        found = self._database.execute(query, (self._job, os.fsencode(file))).fetchone()
        return tuple((path, stamp) for path, stamp in json.loads(found[0])) if found else ()

    def outcome(self, file: str) -> Outcome:
        query = "SELECT row FROM done WHERE job = ? AND file = ?"
        return Outcome(self._database.execute(query, (self._job, os.fsencode(file))).fetchone()[0])

    def record(self, file: str, outcome: Outcome) -> None:
        values = (self._job, os.fsencode(file), json.dumps(outcome.stamps), outcome.pickled)
        self._database.execute("REPLACE INTO done VALUES (?, ?, ?, ?)", values)

    def close(self) -> None:
        self._database.close()
