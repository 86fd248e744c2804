"""What may have happened in a scan, and how likely each thing is before anything is seen."""
