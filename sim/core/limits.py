"""The largest jobs that are accepted. Each is checked before the work starts."""

CELLS = 1_000_000
CHANGES = 10_000  # combinations of variants and of values by path, in one grid
TRIALS = 10**11
ROLL_ROWS = 10**8
SEED = 2**128 - 1
WORKERS = 1_024
DICE = 100
WITHIN = 1_000
COOL = 100
STUN = 1_000
BODY = 100
STAT = 10_000
WAYS = 10**12  # of a sum of dice; a rating times this stays inside 64 bits
DESIGN_BYTES = 1_000_000
DESIGN_NESTING = 20
SHEET_BYTES = 10_000_000
SHEET_UNPACKED_BYTES = 100_000_000
SHEET_ROWS = 10_000
LEAST_HIT_CHANCE = 1e-12  # other than 0; keeps the squares of lifetimes inside a float
