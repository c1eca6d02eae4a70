"""The JSON file beside an export, which says how it was made."""

import json
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mukam_live.media import Source
from mukam_live.outputs.paths import writing

if TYPE_CHECKING:
    from mukam_live.tracking import Tracker


def sidecar_path(export: Path) -> Path:
    return export.with_name(export.name + ".json")


def describe(source: Source, tracker: "Tracker", settings: Mapping[str, Any]) -> dict[str, Any]:
    stats = [file.stat() for file in source.files if file.exists()]
    return {
        "version": _version(),
        "model_hash": tracker.model_hash,
        "scheme": tracker.scheme.name,
        "settings": dict(settings),
        "source": {
            "kind": source.kind,
            "name": source.name,
            "bytes": sum(stat.st_size for stat in stats) if stats else None,
            "modified": max((stat.st_mtime for stat in stats), default=None),
        },
        "camera_mode": source.mode,
    }


def write_sidecar(export: Path, content: Mapping[str, Any]) -> None:
    """Whole or not at all."""
    path = sidecar_path(export)
    draft = path.with_name(f".{path.name}.draft")
    with writing(path):
        try:
            draft.write_text(json.dumps(content, indent=2, default=str) + "\n")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def read_sidecar(export: Path) -> dict[str, Any]:
    """Empty if there is none to read, or another program wrote it."""
    try:
        content = json.loads(sidecar_path(export).read_bytes())
    except (OSError, ValueError):
        return {}
    is_ours = isinstance(content, dict) and all(isinstance(content.get(key), dict) for key in ("source", "settings"))
    return content if is_ours else {}


def _version() -> str:
    try:
        return metadata.version("mukam-live")
    except metadata.PackageNotFoundError:
        return "not installed"
