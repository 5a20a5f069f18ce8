"""Walks to each object in turn through godot-rl, and prints the decision count now and then."""

import itertools
import sys

import numpy as np
from godot_rl.core.godot_env import GodotEnv

TICKS_PER_TARGET = 60

env = GodotEnv(port=int(sys.argv[1]))
observations, _ = env.reset()
for tick in itertools.count():
    start = tick // TICKS_PER_TARGET % 10 * 3
    observations, *_ = env.step([np.array([item["obs"][start : start + 3] for item in observations])])
    if tick % 20 == 0:
        print("DECISIONS", tick * env.num_envs, flush=True)
