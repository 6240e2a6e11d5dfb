"""The diagnosis: a file for each rule, listed in `catalog.py`.

Each threshold names its origin: [G] Huawei's best-practice guide, [P] a rule of thumb in circulation, [H] our own.
"""
