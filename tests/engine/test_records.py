"""Large records take up only the memory that they use."""

import os

import pytest

from sim7c.tables.layout import Tables
from sim7c.tables.records import address, allocate, duplicate, layout


def resident_bytes():
    with open("/proc/self/statm", encoding="ascii") as file:
        return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def test_a_duplicate_has_the_same_bytes_in_memory_of_its_own():
    original = allocate(Tables)
    original["start"], original["card_keys"][-1] = 256, -1
    copy = duplicate(Tables, original)
    assert copy.tobytes() == original.tobytes() and address(copy) % 64 == 0
    copy["start"] = 1
    assert original["start"] == 256


@pytest.mark.skipif(not os.path.exists("/proc/self/statm"), reason="it reads the memory in use from /proc")
def test_the_unused_part_of_a_large_record_takes_no_memory():
    original = allocate(Tables)
    original["start"], original["card_keys"][-1] = 1, 1
    before = resident_bytes()
    copies = [duplicate(Tables, original) for _ in range(20)]
    assert resident_bytes() - before < len(copies) * layout(Tables).itemsize / 4
