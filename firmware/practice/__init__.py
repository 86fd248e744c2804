"""Practice games on the device: who has which, the computers' pace, and their thinking."""
