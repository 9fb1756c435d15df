"""Slow work: what it will cost, the queue that it waits in, and its progress."""
