"""A whole data set on a Dask cluster, with a row for each file.

    client = dask.distributed.Client("tcp://scheduler:8786")
    rows = ingot.dask.map(lambda model: model.sample_points(2048).positions, paths, journal="points.db")

Each call takes paths that the workers can read, or fsspec URLs, and returns dicts in the same order. Every row has:

    file     As it was given.
    ok       Whether it succeeded, and for an audit kept to the budget.
    error    None, or a dict with `code`, `location`, `line`, `column` and `message`.
    skipped  Whether an earlier run had done it.

`client` defaults to the current one; nothing here starts a cluster. The workers need ingot installed.
"""

from __future__ import annotations

import functools
import json
import os
import posixpath
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from . import _tasks, raw
from ._calls import Call, Error
from ._files import Source, is_url
from ._journal import Journal
from ._options import LoadOptions, ProcessOptions, fill
from ._tasks import Item, Outcome, Row, Task
from .enums import ErrorCode
from .model import Model

if TYPE_CHECKING:
    from distributed import Client

__all__ = ["Row", "audit", "compile", "map"]

Location = str | os.PathLike[str]

# Dask spends about as long on a task as ingot does on a small file, so a task has several.
_MOST_FILES_PER_TASK = 32
_TASKS_PER_THREAD = 8


def map(
    function: Callable[[Model], Any],
    paths: Iterable[Location],
    *,
    client: Client | None = None,
    journal: Location | None = None,
    key: str | None = None,
    **options: Unpack[LoadOptions],
) -> list[Row]:
    """Loads each file with the options of `ingot.load`, and puts what `function` returns in its row's `result`.

    With a `journal`, a file on this machine, each result is saved as it arrives, and a later run skips the files that
    succeeded and have not changed. Results belong to the options and to `key`, which defaults to Dask's token of the
    function. That does not follow the code of imported modules: give a new key when you change them.
    """
    task = functools.partial(_tasks.call_function, function, _checked(options))
    return _run(client, task, _items(paths), {"result": None}, journal, ("map", key or function, options))


def audit(
    paths: Iterable[Location],
    *,
    budget: Location | Mapping[str, Any] | None = None,
    client: Client | None = None,
    journal: Location | None = None,
    **options: Unpack[LoadOptions],
) -> list[Row]:
    """The rows of `ingot audit --json`, with `triangles`, `draw_calls`, `gpu_bytes`, `license` and the rest.

    `budget` is a dict, a JSON file on this machine, or "upload". `journal` is as for `map`. Of the options of
    `ingot.load`, it takes those that leave the model as it is.
    """
    if unknown := options.keys() - _tasks.AUDIT_OPTIONS:
        raise TypeError(f"an audit has no option {min(unknown)!r}; there are {', '.join(_tasks.AUDIT_OPTIONS)}")
    checked = None if budget is None else _checked_budget(budget)
    task = functools.partial(_tasks.audit, checked, _checked(options))
    return _run(client, task, _items(paths), {"verdict": "refused"}, journal, ("audit", checked, options))


def compile(
    paths: Iterable[Location],
    output: Location,
    *,
    base: Location | None = None,
    process: ProcessOptions | None = None,
    compress: bool = False,
    client: Client | None = None,
    **options: Unpack[LoadOptions],
) -> list[Row]:
    """Compiles each file to an artifact under `output`, a folder or URL, and names that in its row's `output`.

    An artifact has the place that its source has under `base`, by default the folder that holds them all. One that is
    up to date is skipped, as by `ingot compile`. `process` has the options of `Model.process`.
    """
    fill(Call(), raw.ingot_process_options(), process or {})
    items = _items(paths)
    outputs = _outputs([item.location for item in items], _absolute(output), _absolute(base) if base else None)
    uses = Counter(name.casefold() for name in outputs)
    task = functools.partial(_tasks.compile, process or {}, compress, _checked(options))
    items = [item._replace(output=name) for item, name in zip(items, outputs)]
    alone = [item for item in items if uses[item.output.casefold()] == 1]
    rows = dict(zip(alone, _run(client, task, alone, {"output": None})))
    for item in items:
        if item not in rows:
            clash = Error(ErrorCode.FILE, f"another file would also become {item.output}; rename one")
            rows[item] = {"file": item.file, **_tasks.failure(clash), "skipped": False, "output": None}
    return [rows[item] for item in items]


def _checked(options: Mapping[str, Any]) -> dict[str, Any]:
    """A wrong option is raised here, and not made a row for each file. The cluster already keeps every core busy."""
    Source("").load_options(Call(), options)
    return {"thread_count": 1, **options}


def _checked_budget(budget: Location | Mapping[str, Any]) -> bytes | str:
    if budget == "upload":
        return "upload"
    text = json.dumps(dict(budget)).encode() if isinstance(budget, Mapping) else Path(budget).read_bytes()
    _tasks.check_budget(text)
    return text


def _absolute(location: Location) -> str:
    """Workers may have another working directory."""
    name = os.fspath(location)
    return name if is_url(name) else Path(os.path.abspath(name)).as_posix()


def _items(paths: Iterable[Location]) -> list[Item]:
    if isinstance(paths, (str, os.PathLike)):
        raise TypeError("give a list of files, as from glob.glob or fsspec.open_files")
    return [Item(os.fspath(path), _absolute(path)) for path in paths]


def _split_chain(location: str) -> tuple[str, str]:
    """In a chain of URLs, the first names the file, and the rest where its file system is."""
    name, mark, rest = location.partition("::") if is_url(location) else (location, "", "")
    return name, mark + rest


def _outputs(locations: Sequence[str], output: str, base: str | None) -> list[str]:
    names = [_split_chain(location)[0] for location in locations]
    folder = _split_chain(base)[0] if base else os.path.commonprefix(names).rpartition("/")[0] + "/"
    target, chain = _split_chain(output)
    folder, target = (name.removesuffix("/") + "/" for name in (folder, target))
    outputs = []
    for name in names:
        relative = posixpath.normpath(name.removeprefix(folder).lstrip("/"))
        if not name.startswith(folder) or relative.startswith("../"):
            raise ValueError(f"{name} is not under {folder}; give a base that all files are under")
        outputs.append(f"{target}{posixpath.splitext(relative)[0]}.ingot{chain}")
    return outputs


def _gather(client: Client, task: Task, items: Sequence[Item]) -> Iterator[tuple[int, Outcome]]:
    """The outcome of each item with its index, as they arrive. Dask reruns the tasks of a worker that is lost."""
    from distributed import KilledWorker, as_completed

    threads = sum(client.nthreads().values()) or 1
    size = min(max(len(items) // (threads * _TASKS_PER_THREAD), 1), _MOST_FILES_PER_TASK)
    batches = [_tasks.Batch(task, items[start : start + size]) for start in range(0, len(items), size)]
    starts = {future: size * number for number, future in enumerate(client.map(_tasks.run, batches, pure=False))}
    suspects: list[int] = []
    try:
        for future in as_completed(starts):
            start = starts.pop(future)
            try:
                yield from enumerate(future.result(), start)
            except KilledWorker:
                suspects += range(start, min(start + size, len(items)))
            future.release()
    finally:
        client.cancel(list(starts))
    # Dask gives up on a task that was running at several deaths. Running its files one by one finds the culprit.
    for index in suspects:
        try:
            yield index, client.submit(_tasks.run, _tasks.Batch(task, [items[index]]), pure=False).result()[0]
        except KilledWorker:
            yield index, _tasks.failed(Error(ErrorCode.WORKER, "every worker that tried this file died"))


def _run(
    client: Client | None,
    task: Task,
    items: list[Item],
    defaults: Row,
    journal_path: Location | None = None,
    job: object = None,
) -> list[Row]:
    from dask.base import tokenize
    from distributed import get_client

    client = client or get_client()
    rows: dict[int, Row] = {}
    with closing(Journal(journal_path, tokenize(raw.INGOT_VERSION, job) if journal_path else "")) as journal:
        if journal_path:
            items = [item._replace(stamps=journal.stamps(item.location)) for item in items]
        for index, outcome in _gather(client, task, items):
            item = items[index]
            row = outcome.row() if outcome.pickled else journal.outcome(item.location).row() | {"skipped": True}
            if outcome.pickled and not row.get("error") and journal_path:
                journal.record(item.location, outcome)
            rows[index] = {"file": item.file, "ok": True, "error": None, "skipped": False} | defaults | row
    return [rows[index] for index in range(len(items))]
