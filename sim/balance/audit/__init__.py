"""Finding a design's flaws, with no need of goals."""

from sim.balance.audit.auditing import audit

__all__ = ["audit"]
