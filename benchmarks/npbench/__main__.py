import sys

from benchmarks.npbench.run import main

if __name__ == "__main__":
    sys.exit(main())
