"""Tuning the C allocator for a learner's large, short-lived tensors."""

import ctypes
import platform

# From glibc's malloc.h.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
MOST_KEPT_BYTES = 1 << 30


def keep_freed_memory() -> None:
    """glibc hands large blocks back to the kernel, and faulting them in again is a fifth of a step."""
    if platform.libc_ver()[0] == "glibc":
        for option in (M_TRIM_THRESHOLD, M_MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(option, MOST_KEPT_BYTES)
