"""What a Dask worker does with one file. Whatever goes wrong with it becomes its row's error."""

import ctypes
import json
import os
import pickle
import posixpath
import subprocess
import tempfile
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from . import raw
from ._calls import Call, Error, encode
from ._files import Source
from ._library import api, program
from ._options import NO_LIMIT, fill
from ._saving import collect, publish
from .enums import ArtifactState, ErrorCode
from .model import Model, load_file

Row = dict[str, Any]
# Each file that a load read or looked for, with what tells whether it has changed; None for one that is absent.
Stamps = tuple[tuple[str, str | None], ...]

AUDIT_OPTIONS = ("limits", "root", "scene", "seconds", "self_contained", "storage_options", "strict", "thread_count")


class Item(NamedTuple):
    file: str  # As the caller gave it.
    location: str  # As a worker can find it.
    stamps: Stamps | None = None  # Those in the journal, or None if there is no journal.
    output: str = ""


class Outcome(NamedTuple):
    """The row is pickled on the worker, so that a result which cannot be fails only its own file."""

    pickled: bytes  # Empty if the journal's row still holds.
    stamps: Stamps = ()

    def row(self) -> Row:
        return dict(pickle.loads(self.pickled))


Task = Callable[[Item], Outcome]


@dataclass
class Batch:
    """An object of its own, since Dask would search a list or a tuple for the keys of other tasks."""

    task: Task
    items: Sequence[Item]


def failure(fault: Exception) -> Row:
    if isinstance(fault, Error):
        place = {"location": fault.location, "line": fault.line, "column": fault.column}
        return {"ok": False, "error": {"code": fault.code.name.lower(), **place, "message": fault.message}}
    message, trace = f"{type(fault).__name__}: {fault}", "".join(traceback.format_exception(fault))
    place = {"location": "", "line": 0, "column": 0}
    return {"ok": False, "error": {"code": "exception", **place, "message": message, "traceback": trace}}


def _outcome(row: Row, stamps: Stamps = ()) -> Outcome:
    import cloudpickle

    return Outcome(cloudpickle.dumps(row), stamps)


def failed(fault: Exception) -> Outcome:
    return _outcome(failure(fault))


def run(batch: Batch) -> list[Outcome]:
    outcomes = []
    for item in batch.items:
        try:
            outcomes.append(batch.task(item))
        except Exception as fault:
            outcomes.append(failed(fault))
    return outcomes


def _stamp(source: Source, path: str) -> str | None:
    try:
        if source.system:
            return json.dumps(source.system.info(path), sort_keys=True, default=str)
        status = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return f"{status.st_size} {status.st_mtime_ns}"


def _is_done(item: Item, source: Source) -> bool:
    if source.system and item.stamps:
        source.system.invalidate_cache()
    return bool(item.stamps) and all(_stamp(source, path) == stamp for path, stamp in item.stamps or ())


def _load(item: Item, source: Source, options: Mapping[str, Any], copy: Path | None = None) -> tuple[Model, Stamps]:
    """Also stamps the files that the load sees, for a journal, and copies them to their paths under `copy`."""
    call, stamps = Call(), []

    def seen(name: bytes, data: int | None, size: int) -> None:
        path = os.fsdecode(name)
        if item.stamps is not None:
            stamps.append((path, _stamp(source, path)))
        if copy and data:
            _copy_of(path, copy).parent.mkdir(parents=True, exist_ok=True)
            _copy_of(path, copy).write_bytes((ctypes.c_char * size).from_address(data))

    struct = source.load_options(call, options)
    if item.stamps is not None or copy:
        struct.observer.seen = call.callback(raw.ingot_file_observer_seen, seen)
    return load_file(call, source, struct), tuple(stamps)


def _copy_of(path: str, folder: Path) -> Path:
    """Within the folder, whatever the path."""
    return folder / posixpath.normpath("/" + path.rpartition("://")[2].replace(":", "_")).lstrip("/")


def call_function(function: Callable[[Model], Any], options: Mapping[str, Any], item: Item) -> Outcome:
    source = Source(item.location, options.get("storage_options"))
    if _is_done(item, source):
        return Outcome(b"")
    model, stamps = _load(item, source, options)
    return _outcome({"ok": True, "result": function(model)}, stamps)


def _audit_flags(options: Mapping[str, Any]) -> list[str]:
    flags = ["--json", "--threads", str(options["thread_count"])]
    if options.get("scene") is not None:
        flags += ["--scene", str(options["scene"])]
    for name, limit in (options.get("limits") or {}).items():
        flags += [f"--max-{name.replace('_', '-')}", "none" if limit == NO_LIMIT else str(limit)] if limit else []
    return flags


def _budget_flags(budget: bytes | str | None, scratch: str) -> list[str]:
    """A budget is the bytes of its file, or the name of a preset."""
    if isinstance(budget, bytes):
        Path(scratch, "budget.json").write_bytes(budget)
        budget = os.path.join(scratch, "budget.json")
    return [] if budget is None else ["--budget", budget]


def check_budget(budget: bytes) -> None:
    """The program reads the budget before any model, and gives even an absent model a row."""
    with tempfile.TemporaryDirectory(prefix="ingot-") as scratch:
        command = [str(program()), "audit", "--json", os.path.join(scratch, "absent"), *_budget_flags(budget, scratch)]
        ran = subprocess.run(command, capture_output=True)
    if not ran.stdout:
        raise ValueError(f"the budget: {ran.stderr.decode(errors='replace').split('budget.json: ', 1)[-1].strip()}")


def audit(budget: bytes | str | None, options: Mapping[str, Any], item: Item) -> Outcome:
    """The program makes the row. A load comes first, which tells the model's files and fetches those of a URL."""
    source = Source(item.location, options.get("storage_options"))
    if _is_done(item, source):
        return Outcome(b"")
    with tempfile.TemporaryDirectory(prefix="ingot-") as scratch:
        copy = Path(scratch, "files") if source.system else None
        stamps = _load(item, source, options, copy)[1]
        command = [program(), "audit", _copy_of(source.path, copy) if copy else source.path, *_audit_flags(options)]
        if root := copy or options.get("root"):
            command += ["--root", root]
        command += _budget_flags(budget, scratch)
        try:
            ran = subprocess.run(command, capture_output=True, timeout=options.get("seconds"))
        except subprocess.TimeoutExpired as late:
            raise Error(ErrorCode.LIMIT, f"it took more than the limit of {late.timeout:g} seconds") from None
    if not ran.stdout:
        cause = ran.stderr.decode(errors="replace").strip()
        raise Error(ErrorCode.WORKER, f"ingot audit ended with status {ran.returncode}: {cause}")
    row = json.loads(ran.stdout.splitlines()[0])
    del row["file"]
    return _outcome(row, stamps)


def _is_current(call: Call, source: Source, output: Source, options: raw.ingot_compile_options) -> bool:
    """Whether the output is the artifact that compiling would give. One that is no artifact is never replaced."""
    with tempfile.TemporaryDirectory(prefix="ingot-") as scratch:
        path = os.path.join(scratch, "artifact") if output.system else output.path
        if output.system and output.system.exists(output.path):
            output.system.get_file(output.path, path)
        state = api.ingot_check_artifact(encode(path), encode(source.path), options, None, call.error)
    call.check(True)
    if state == ArtifactState.FOREIGN:
        raise Error(ErrorCode.FILE, f"{output.location} is there, and is no artifact that this ingot may replace")
    return bool(state == ArtifactState.CURRENT)


def compile(steps: Mapping[str, Any], compress: bool, options: Mapping[str, Any], item: Item) -> Outcome:
    call = Call()
    source, output = (Source(location, options.get("storage_options")) for location in (item.location, item.output))
    struct = raw.ingot_compile_options(compress=compress)
    struct.load = call.keep(source.load_options(call, options))
    struct.process = call.keep(fill(call, raw.ingot_process_options(), steps))
    if _is_current(call, source, output, struct):
        return _outcome({"ok": True, "skipped": True, "output": item.output})

    def write(sink: raw.ingot_sink) -> object:
        return api.ingot_compile_file(encode(source.path), struct, sink, None, call.error)

    if output.system:
        artifact = collect(call, write)
        output.system.makedirs(posixpath.dirname(output.path), exist_ok=True)
        output.system.pipe_file(output.path, artifact)
    else:
        publish(call, output.path, write)
    return _outcome({"ok": True, "output": item.output})
