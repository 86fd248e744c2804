"""What needs root on the appliance: Wi-Fi, restart and shut down. The helper uses the standard library only."""
