"""What the kernel holds and the readers accept. docs/limits.md lists the same figures."""

# Content
CARDS = 2048  # Adventure and Exploration cards, copies counted
DESIGNS = 4096  # entries of [cards], in play or not
ACTION_CARDS = 255  # Skill, Advanced Skill and Curse cards that a scenario may bring into play
DECK = 127  # cards in the Action Deck at the start
ACTIONS = 8192
ACTIONS_ON_CARD = 62
EFFECTS = 32000  # effect phrases, over all cards
MODIFIERS = 4096
LASTING = 1024  # lasting effects in play at once; any more do nothing
COUNTERS = 512
ACTION_TYPES = 62
RESOURCES = 62
KEYWORDS = 62
AREAS = 64
CHARACTERS = 32
CURSES = 16  # played at once
GOALS = 256  # over all the curses played
PLAYERS = 5
SCHEDULE = 32
ARROWS = 4
EVENTS_ON_TERRAIN = 4  # laid with it
COST = 40
NEED = 40
AMOUNT = 1_000_000  # the largest number in an effect
HAND = 16  # the largest Skill or Bonus limit
ITEMS = 8
ITEM_SIZE = 8
BANNER_TOTAL = 999  # the most that the values under one banner add up to
SHOWN = 16  # cards that one effect reveals side by side
ACTION_CAP = 100_000
LEAST_STRAIN = -90
STRAIN = 100_000
MARGIN_PRECISION = 0.05  # points

# Odds and routes
SEVEN_WORTH = 9
ROUTE_ACTIONS = 10_000  # repeats counted
TRIES = 1000  # of one action that is tried until it succeeds
USES = 99  # of one crafted item
SHEET_ROWS = 20_000
SHEET_COLUMNS = 256
WORKBOOK_BYTES = 10_000_000  # unpacked
WORKBOOK_ELEMENTS = 400_000  # of XML
WORKBOOK_AREA = 20_000_000  # cells of an xlsx file, with the empty ones before the last of each row
WORKBOOK_SHEETS = 64

# The exact solver
SOLVER_DRAWS = 8_000_000  # pairs of a deck and a hand drawn from it
SOLVER_STAGES = 1000
SOLVER_WORK = 15_000_000_000  # multiplications

# Files
FILE_BYTES = 2_000_000
CHARACTERS_IN_ALL = 4_000_000  # over the files of one scenario
VALUES = 250_000  # keys, values and filled cells, over the same
DIGITS = 200
KEY_DEPTH = 16
INCLUDE_DEPTH = 16
INCLUDED_FILES = 256
UPLOAD_BYTES = 10_000_000  # in one upload to the workbench
NESTING = 8  # of `if`, `everyone`, `may` and `either` within one effect
PHRASE_LENGTH = 500
OVERRIDE_LENGTH = 10_000  # characters in one --set

# Runs
GAMES = 10_000_000_000  # in one cell
PRECISION = 0.00001  # the narrowest half-width that may be asked for
SEED = 2**63 - 1
THREADS = 1024
VARIANTS = 2000  # points of a sweep, over all cells; values in one range; values to tune
STUDY_GAMES = 1_000_000_000  # in all, for compare, sweep, cards, tune or robust
GOAL_FIGURES = 200  # goals of one tuning or verification, each counted once for every cell
GENERATIONS = 10_000
WORLDS = 8192  # plausible games that robust samples
