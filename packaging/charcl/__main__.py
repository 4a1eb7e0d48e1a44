import sys

from charcl import run

USAGE = "Usage: python -m charcl PROGRAM [ARGUMENT...]\nRuns an OpenCL program on the CharCL driver."

if len(sys.argv) < 2:
    print(USAGE, file=sys.stderr)
    sys.exit(2)
if sys.argv[1] in ("-h", "--help"):
    print(USAGE)
else:
    run(*sys.argv[1:])
