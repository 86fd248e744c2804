"""The checks of `kings-corner doctor`."""
