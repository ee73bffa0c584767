"""Tests of the workbench, in Chromium and against the real engine."""
