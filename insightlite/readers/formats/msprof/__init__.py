"""Huawei's msprof: simulator runs, on-board runs and whole applications."""
