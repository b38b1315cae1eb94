"""Holds every #include in lib/ and tools/ to the layout in docs/architecture.md."""
import graphlib
import re
import sys
from pathlib import Path
from typing import Iterator, Optional

# A folder may use those before it.
LAYERS = ["base", "io", "data", "record", "cli", "model", "capture", "report", "net", "sbf"]
FILTERS = ["parse", "tree", "scope", "budget", "baseline", "diagnose", "render"]
STARTED = ["record", "bench", "comment", "elf", "trace", "replay"]
# The one header of each other tool that these two may include.
ENTRY_HEADERS = {
    "cu-ci": [f"cu-{name}/{name}.h" for name in FILTERS] + [f"cu-{name}/options.h" for name in STARTED],
    "cu-trace": ["cu-parse/parse.h", "cu-tree/tree.h"],
}


def includes(root: Path, file: Path) -> Iterator[tuple[int, Path]]:
    for number, line in enumerate((root / file).read_text().splitlines(), 1):
        if named := re.match(r'\s*#\s*include "(.*\.h)"', line):
            for folder in (file.parent, Path("lib"), Path("tools")):
                if (root / folder / named[1]).exists():
                    yield number, (root / folder / named[1]).resolve().relative_to(root)
                    break


def objection(file: Path, header: Path) -> Optional[str]:
    (top, owner), (used_top, used) = file.parts[:2], header.parts[:2]
    if top == "lib" and used_top != "lib":
        return "lib uses no tool"
    if top == "lib" and LAYERS.index(used) > LAYERS.index(owner):
        return f"lib/{owner} uses only the folders before it: {', '.join(LAYERS[:LAYERS.index(owner)]) or 'none'}"
    if used_top == "lib" or used == owner or "/".join(header.parts[1:]) in ENTRY_HEADERS.get(owner, []):
        return None
    return "a tool uses no other tool's private header; move what they share to lib"


def faults(root: Path) -> Iterator[str]:
    modules: dict[Path, set[Path]] = {}
    files = (path.relative_to(root) for top in ("lib", "tools") for path in sorted((root / top).rglob("*.[ch]")))
    for file in (file for file in files if "node_modules" not in file.parts):
        for number, header in includes(root, file):
            if why := objection(file, header):
                yield f"{file}:{number}: includes {header}, but {why}"
            if header.with_suffix("") != file.with_suffix(""):
                modules.setdefault(file.with_suffix(""), set()).add(header.with_suffix(""))
    try:
        graphlib.TopologicalSorter(modules).prepare()
    except graphlib.CycleError as error:
        yield "these include each other in a circle: " + ", ".join(map(str, error.args[1]))


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]).resolve())) or 0)
