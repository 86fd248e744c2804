"""A table under a lamp, as a ribbon camera meters and exposes it. The targets are those of libcamera's tuning files."""

import cv2
import numpy as np

GAMMA = 2.2
NORMAL, HIGHLIGHT = 0, 1
LIGHTS = np.geomspace(100, 1e7, 120)


class LitTable:
    def __init__(self, picture):
        self.lamp = 1.0
        self.lay(picture)

    def lay(self, picture):
        """As it looks under a lamp of 1, at 20 ms and a gain of 1."""
        self.light = (np.asarray(picture, np.float32) / 255) ** GAMMA / 20000
        self._exposed = {}  # by controls and lamp

    def metered(self, constraint):
        """Microseconds times gain, for a mean of 0.16 and the brightest 2% over 0.5; with HIGHLIGHT, under 0.8."""
        levels = np.sort(self.light[::8, ::8].mean(axis=2), axis=None) * self.lamp
        seen = np.minimum(np.outer(LIGHTS, levels), 1)
        brightest = seen[:, -len(levels) // 50 :].mean(axis=1)
        enough = (seen.mean(axis=1) >= 0.16) & (brightest >= 0.5)
        return float(LIGHTS[np.argmax(enough | ((constraint == HIGHLIGHT) & (brightest >= 0.8)))])

    def expose(self, controls):
        """The picture, and its metadata."""
        exposed, key = self._exposed, str((controls, self.lamp))
        if key not in exposed:
            exposed[key] = self._expose(controls)
        return exposed[key]

    def _expose(self, controls):
        if controls.get("AeEnable", True):
            light = self.metered(controls.get("AeConstraintMode", NORMAL))
            exposure = min(round(light), 30000)
            gain = min(light / exposure, 16.0)
        else:
            exposure, gain = controls["ExposureTime"], controls["AnalogueGain"]
        picture = cv2.convertScaleAbs(cv2.pow(self.light * (self.lamp * exposure * gain), 1 / GAMMA), alpha=255)
        return picture, {"ExposureTime": exposure, "AnalogueGain": gain}
