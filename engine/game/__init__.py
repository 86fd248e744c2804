"""The game as people run it: commands, mends, undo and redo, and the snapshots that they are shown."""
