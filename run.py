"""Start Measure Explorer, or test it, on a machine that has only Python.

    python run.py [options of measure-explorer]
    python run.py site [FOLDER]
    python run.py test [options of pytest]

The first run installs what it needs into .venv. Later runs need no network.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = str(ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
SOLVER = "z3-solver>=5,<6", "python-flint>=0.8,<1"


def call(*command: str) -> None:
    if subprocess.call(command):
        sys.exit(f"This step failed, for the reason above: {' '.join(command)}")


def install(requirements: str) -> None:
    wanted = (ROOT / requirements).read_bytes()
    installed = ENVIRONMENT / f"installed-{requirements.replace('/', '-')}"
    if installed.exists() and installed.read_bytes() == wanted:
        return
    print(f"Installing {requirements} into .venv, which takes a minute or two.", flush=True)
    if not any(ENVIRONMENT.glob("installed-*")):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = PYTHON, "-m", "pip", "--disable-pip-version-check"
    call(*pip, "install", "--quiet", "-r", str(ROOT / requirements))
    # requirements.txt leaves the solver out wherever it might lack a wheel. The app works without.
    subprocess.run([*pip, "install", "--only-binary=:all:", *SOLVER], capture_output=True)
    installed.write_bytes(wanted)


def install_browser() -> None:
    if shutil.which("chromium"):
        return
    if Path("/etc/debian_version").exists() and shutil.which("apt-get") and os.geteuid() == 0:
        call("apt-get", "update", "-qq")
        subprocess.call(["apt-get", "install", "-qqy", "--no-install-recommends", "chromium"])
    if not shutil.which("chromium"):
        call(PYTHON, "-m", "playwright", "install", "chromium")


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Measure Explorer needs Python 3.11 or later.")
    install("requirements.txt")
    command = [PYTHON, str(ROOT / "app.py"), *arguments]
    if arguments[:1] == ["test"]:
        install("tests/requirements.txt")
        install_browser()
        os.chdir(ROOT)
        command = [PYTHON, "-m", "pytest", *arguments[1:]]
    if os.name == "nt":  # Windows cannot replace a process
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
