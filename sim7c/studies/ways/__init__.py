"""The study of ways: how the order of the goals, the ending, the branches and the detours change a party's chances."""
