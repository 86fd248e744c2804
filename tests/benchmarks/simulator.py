"""What the simulator costs: CPU time a frame on one thread, and memory.

python -m tests.benchmarks.simulator [--mixed] [--rounds 3]
"""

import argparse
import resource
import sys
import time
from statistics import mean

import cv2

from vision.simulator import simulate_round

STILL_MS, ARM_MS, MIXED_MS = 2.5, 7.0, 20.0
MEMORY_MB, MIXED_MEMORY_MB = 200, 400


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--mixed", action="store_true", help="rounds of mixed conditions")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    still, arm = [], []
    for seed in range(options.rounds):
        # The same round twice: one copy says where the arms are, the other is drawn.
        watched, drawn = (simulate_round(seed, careless=True, mixed=options.mixed) for _ in range(2))
        scenes, frames = watched.scenes(), drawn.frames()
        for scene in scenes:
            began = time.thread_time()
            next(frames)
            (arm if scene.hands else still).append(1000 * (time.thread_time() - began))
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"still frame {mean(still):.1f} ms (mean of {len(still)}), with an arm {mean(arm):.1f} ms ({len(arm)})")
    print(f"a round {(sum(still) + sum(arm)) / 1000 / options.rounds:.1f} s, peak memory {memory:.0f} MB")
    if options.mixed:
        return int(mean(still + arm) > MIXED_MS or memory > MIXED_MEMORY_MB)
    return int(mean(still) > STILL_MS or mean(arm) > ARM_MS or memory > MEMORY_MB)


if __name__ == "__main__":
    sys.exit(main())
