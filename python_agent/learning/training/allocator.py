"""Tuning the C allocator for a learner's large, short-lived tensors."""

import ctypes
import platform

# From glibc's malloc.h.
M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4
MOST_KEPT_BYTES = 1 << 30


def keep_freed_memory() -> None:
    """glibc hands large blocks back to the kernel, and faulting them in again is a fifth of a step."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_MMAP_MAX, 0)
        libc.mallopt(M_TRIM_THRESHOLD, MOST_KEPT_BYTES)
