"""A script. Given a process's id, it ends that process when its own parent is gone and its input closes."""

import os
import signal
import sys

if __name__ == "__main__":
    sys.stdin.buffer.read()
    os.kill(int(sys.argv[1]), signal.SIGTERM)
