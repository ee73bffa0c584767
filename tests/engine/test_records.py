"""Records are packed correctly, and large ones take up only the memory that they use."""

import os
from dataclasses import replace

import pytest

from sim7c.engine.games import Cell
from sim7c.tables.layout import Tables
from sim7c.tables.records import address, layout, pack, repack
from tests.support.curses import generated_curse


def resident_bytes():
    with open("/proc/self/statm", encoding="ascii") as file:
        return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")


@pytest.fixture(scope="module")
def tables():
    return Cell(generated_curse(100), 1, "normal", "steady").built.tables


def test_packing_from_a_similar_record_gives_the_same_bytes_as_packing_from_nothing(tables):
    actions = [*tables.actions[:5], replace(tables.actions[5], cost=9, need=7), *tables.actions[6:]]
    edited = replace(tables, start=2, actions=actions, goals=tables.goals[:-1], card_keys=tables.card_keys[::-1])
    original = pack(tables)
    copy = repack(edited, tables, original)
    assert copy.tobytes() == pack(edited).tobytes() != original.tobytes() == pack(tables).tobytes()
    assert address(copy) % 64 == 0


@pytest.mark.skipif(not os.path.exists("/proc/self/statm"), reason="it reads the memory in use from /proc")
def test_the_unused_part_of_a_large_record_takes_no_memory(tables):
    original = pack(tables)
    before = resident_bytes()
    copies = [repack(tables, tables, original) for _ in range(20)]
    assert resident_bytes() - before < len(copies) * layout(Tables).itemsize / 4
