"""Cutting the stream of sightings into scans. A scan is one chance for the table to change, and the looks after it."""
