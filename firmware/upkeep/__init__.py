"""What the host's phone may do with the device itself. docs/upkeep.md describes it."""
