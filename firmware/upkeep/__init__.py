"""What the host's phone may do with the device itself. docs/manual/trouble.md shows it in use."""
