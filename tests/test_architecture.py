"""Imports run one way, in the order that docs/architecture.md draws."""

import ast
from pathlib import Path

import pytest

import hitmath

PACKAGE = Path(hitmath.__file__).parent
LAYERS = [
    *("limits", "errors", "home", "model", "printed", "notation", "readers", "catalog", "rules", "rolling", "exact"),
    *("api", "fights", "requests", "web", "mcp_server", "cli"),
]
UPWARD = {("model/attack.py", "notation")}
"""`Turn.parse` is a door to the parser."""


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "hitmath":
            yield from node.module.split(".")[1:2] or [alias.name for alias in node.names]


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_those_below_it(layer):
    above = LAYERS[LAYERS.index(layer) + 1 :]
    paths = [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]
    found = {(path.relative_to(PACKAGE).as_posix(), name) for path in paths for name in imported(path) if name in above}
    assert paths
    assert found <= UPWARD


def test_every_module_has_a_layer():
    assert {path.stem for path in PACKAGE.iterdir()} - {"__init__", "__main__", "__pycache__", "py"} == set(LAYERS)
