"""Readers and writers for the files that go in and out. Readers raise only InputError."""
