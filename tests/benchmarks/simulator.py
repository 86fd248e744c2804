"""What the simulator costs: CPU time a frame on one thread, and memory.

python -m tests.benchmarks.simulator
"""

import resource
import sys
import time
from statistics import mean

import cv2

from vision.simulator import simulate_round

SEEDS = range(3)
STILL_MS, ARM_MS, MEMORY_MB = 2.5, 7.0, 200


def main():
    cv2.setNumThreads(1)
    still, arm = [], []
    for seed in SEEDS:
        # The same round twice: one copy says where the arms are, the other is drawn.
        scenes, frames = simulate_round(seed, careless=True).scenes(), simulate_round(seed, careless=True).frames()
        for scene in scenes:
            began = time.thread_time()
            next(frames)
            (arm if scene.hands else still).append(1000 * (time.thread_time() - began))
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"still frame {mean(still):.1f} ms (mean of {len(still)}), with an arm {mean(arm):.1f} ms ({len(arm)})")
    print(f"a round {(sum(still) + sum(arm)) / 1000 / len(SEEDS):.1f} s, peak memory {memory:.0f} MB")
    return int(mean(still) > STILL_MS or mean(arm) > ARM_MS or memory > MEMORY_MB)


if __name__ == "__main__":
    sys.exit(main())
