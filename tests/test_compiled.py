import os
import subprocess
import sys

PROGRAM = """
from mukam_live.compiled import kernel, on_first_compile
from callee import callee

@kernel
def caller():
    return callee()

with on_first_compile(lambda: print("compiling")):
    print(caller())
"""


def test_kernels_are_cached_until_a_callee_in_another_file_changes(tmp_path, request):
    def run(answer):
        callee = f"from mukam_live.compiled import kernel\n@kernel\ndef callee():\n    return {answer}\n"
        (tmp_path / "callee.py").write_text(callee)
        environment = os.environ | {"PYTHONPATH": str(request.config.rootpath), "PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.check_output([sys.executable, tmp_path / "program.py"], env=environment, text=True).split()

    (tmp_path / "program.py").write_text(PROGRAM)
    assert [run(1), run(1), run(22)] == [["compiling", "1"], ["1"], ["compiling", "22"]]


def test_a_cached_start_leaves_scipys_linear_algebra_unloaded(request):
    """It costs 0.3 s and 25 MB. An array's `.sum()` inside a kernel is enough to bring it in."""
    program = "from mukam_live import Tracker; from mukam_live.app.loop import warm_up; warm_up(Tracker())"
    command = [sys.executable, "-c", f"{program}; import sys; print('scipy.linalg' in sys.modules)"]
    for _ in range(2):
        loaded = subprocess.check_output(command, cwd=request.config.rootpath, text=True)
    assert loaded.strip() == "False"
