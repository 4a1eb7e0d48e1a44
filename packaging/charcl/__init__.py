"""CharCL, an OpenCL driver for CPUs. PyOpenCL's wheels find it; `python -m charcl PROGRAM` runs anything else on it."""
import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

PREFIX = Path(__file__).resolve().parent
LIBRARY = PREFIX / "lib/charcl/libcharcl.so"


def activate() -> None:
    """Shows the driver to this process, if it has made no OpenCL call yet, and to its children."""
    os.environ["OCL_ICD_VENDORS"] = str(LIBRARY)  # for ocl-icd
    os.environ["OCL_ICD_FILENAMES"] = str(LIBRARY)  # for the Khronos loader


def run(program: str, *arguments: str) -> NoReturn:
    """Replaces this process with a program that sees the driver."""
    activate()
    # Python ignores these, and a program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    try:
        os.execvp(program, [program, *arguments])
    except OSError as error:
        print(f"charcl: {program}: {error.strerror}", file=sys.stderr)
        sys.exit(127 if isinstance(error, FileNotFoundError) else 126)


def cc() -> NoReturn:
    run(str(PREFIX / "bin/charcl-cc"), *sys.argv[1:])


def doctor() -> NoReturn:
    run(str(PREFIX / "bin/charcl-doctor"), *sys.argv[1:])
