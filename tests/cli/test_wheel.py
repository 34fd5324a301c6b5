import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_wheel_holds_every_file_of_the_packages_and_no_cache(tmp_path):
    packages = [path.parent.name for path in ROOT.glob("*/py.typed")]
    assert set(packages) == {path.name for path in (ROOT / ".ci/imports/semplex").iterdir()}
    for name in packages:
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    expected = {f"semplex/{path.relative_to(tmp_path).as_posix()}" for path in files}
    for folder in ("search", "corpora/formats"):
        (tmp_path / folder / "__pycache__").mkdir()
        (tmp_path / folder / "__pycache__" / "kernel.nbi").touch()
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)

    subprocess.run([sys.executable, "-m", "build", "--no-isolation"], cwd=tmp_path, check=True)

    (wheel,) = tmp_path.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected
