"""The list of rules."""

from insightlite.analysis.rules import (
    bank_conflicts,
    barrier_all,
    core_imbalance,
    cross_core_wait,
    debug_print,
    few_cores,
    icache_misses,
    launch_overhead,
    low_l2_hit,
    low_lane_use,
    misaligned_copies,
    no_overlap,
    scalar_access,
    scalar_bound,
    small_copies,
)

CHECKS = (
    debug_print.CHECK,
    scalar_access.CHECK,
    scalar_bound.CHECK,
    icache_misses.CHECK,
    launch_overhead.CHECK,
    barrier_all.CHECK,
    cross_core_wait.CHECK,
    no_overlap.CHECK,
    core_imbalance.CHECK,
    few_cores.CHECK,
    small_copies.CHECK,
    misaligned_copies.CHECK,
    low_lane_use.CHECK,
    bank_conflicts.CHECK,
    low_l2_hit.CHECK,
)
