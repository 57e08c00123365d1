"""A script. Given `PARENT_PID PROGRAM ARGS...` it becomes the program, which Linux kills with the parent."""

import ctypes
import os
import signal
import sys

PR_SET_PDEATHSIG = 1

if __name__ == "__main__":
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() == int(sys.argv[1]):  # Otherwise it died before we asked.
        os.execv(sys.argv[2], sys.argv[2:])
