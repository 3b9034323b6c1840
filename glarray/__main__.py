"""`python -m glarray info|demo`."""

import argparse
import sys
from collections.abc import Sequence

from glarray import DeviceError
from glarray._cli import demo, info


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m glarray", description="NumPy on any GPU.")
    commands = parser.add_subparsers(required=True, title="commands")
    for name, module in {"info": info, "demo": demo}.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.set_defaults(run=module.run)
    try:
        status: int = parser.parse_args(argv).run()
    except DeviceError as error:
        print(error, file=sys.stderr)
        return 1
    return status


if __name__ == "__main__":
    sys.exit(main())
