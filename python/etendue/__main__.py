"""The `etendue` command."""

import signal
import sys

from . import _native


def main() -> int:
    # The command looks after signals itself, and must find them as a program of its own would.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if hasattr(signal, "SIGXFSZ"):
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    return _native.command(["etendue", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
