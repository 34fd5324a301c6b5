import os
import subprocess
import sys


def test_a_hit_is_printed_to_a_pipe_in_a_windows_code_page(engine_of):
    index = engine_of({"note": "A quokka in 日本."}).snapshot.folder
    command = [sys.executable, "-m", "semplex.cli", "search", "quokka", "--mode", "keyword", "--index", index]
    ended = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert ended.returncode == 0, ended.stderr
    assert rb"\u65e5\u672c" in ended.stdout
