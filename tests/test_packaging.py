"""The wheel's packages are listed by hand, as the project's top level is itself the package."""

import tomllib

from tests.conftest import ROOT


def test_every_package_is_listed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    folders = (path.parent for top in ("gui", "model") for path in (ROOT / top).rglob("__init__.py"))
    assert {".".join(("slopewise", *folder.relative_to(ROOT).parts)) for folder in folders} <= {*listed}
