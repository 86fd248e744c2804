"""From frames to sightings, in five stages: registration, calibration, occlusion, piles and observations."""
