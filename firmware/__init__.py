"""The program on the device: cameras, lights, store, main loop and command line."""
