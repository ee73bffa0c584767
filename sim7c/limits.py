"""The largest inputs that sim7c accepts. docs/limits.md lists the same figures for users."""

# Content
CARDS = 2048  # Adventure and Exploration cards, counting every copy.
DESIGNS = 4096  # Different cards that are defined, whether or not they are in play.
ACTION_CARDS = 255  # Skill, Advanced Skill and Curse cards that a scenario may bring into play.
DECK = 127  # Cards in the Action Deck at the start of a game.
ACTIONS = 8192
ACTIONS_ON_CARD = 62
EFFECTS = 32000  # Effects on all the cards together.
MODIFIERS = 4096
LASTING = 1024  # Lasting effects in play at the same time. Further ones have no effect.
COUNTERS = 512
ACTION_TYPES = 62
RESOURCES = 62
KEYWORDS = 62
AREAS = 64
CHARACTERS = 32
CURSES = 16  # Curses played in the same game.
GOALS = 256  # Goals of all the curses in a game together.
PLAYERS = 5
SCHEDULE = 32
ARROWS = 4
EVENTS_ON_TERRAIN = 4  # Event cards that are put into play together with one terrain card.
COST = 40
NEED = 40
AMOUNT = 1_000_000  # The largest number in an effect.
HAND = 16  # The largest hand limit for Skill or Bonus cards.
ITEMS = 8
ITEM_SIZE = 8
BANNER_TOTAL = 999  # The largest sum of the values that cards show under one banner.
SHOWN = 16  # Cards that one effect reveals at the same time.
ACTION_CAP = 100_000
LEAST_STRAIN = -90
STRAIN = 100_000
MARGIN_PRECISION = 0.05  # The smallest half-width that may be requested for a margin, in points.

# Odds, routes and spreadsheets
SEVEN_WORTH = 9
ROUTE_ACTIONS = 10_000  # Actions in a route, counting each repetition.
TRIES = 1000  # Attempts at an action that is retried until it succeeds.
TABLE_MOVES = 10_000  # Cards that the recorded moves of a real game may move in all.
USES = 99  # Uses of one crafted item.
SHEET_ROWS = 20_000
SHEET_COLUMNS = 256
WORKBOOK_BYTES = 10_000_000  # Bytes of XML in a workbook after it is unpacked. Pictures do not count.
WORKBOOK_BYTES_WITH_PICTURES = 200_000_000
WORKBOOK_PARTS = 10_000  # Files within the zip archive of a workbook. Each picture is one.
WORKBOOK_ELEMENTS = 400_000  # XML elements in a workbook.
WORKBOOK_AREA = 20_000_000  # Cells in an xlsx file, counting the empty ones before each row's last cell.
WORKBOOK_SHEETS = 64

# The exact solver
SOLVER_DRAWS = 8_000_000  # Combinations of a remaining deck and a hand drawn from it.
SOLVER_STAGES = 1000
SOLVER_WORK = 15_000_000_000  # Multiplications that solving may take.

# Files
FILE_BYTES = 2_000_000
CHARACTERS_IN_ALL = 4_000_000  # Characters of text in all the files of one scenario.
VALUES = 250_000  # Keys, values and filled cells in all the files of one scenario.
DIGITS = 200
KEY_DEPTH = 16
INCLUDE_DEPTH = 16
INCLUDED_FILES = 256
UPLOAD_BYTES = 10_000_000  # Bytes in one upload to the workbench.
NESTING = 8  # How deeply `if`, `everyone`, `may` and `either` may be nested in one effect.
PHRASE_LENGTH = 500
OVERRIDE_LENGTH = 10_000  # Characters in one --set option.

# Runs
GAMES = 10_000_000_000  # Games for one combination of curse, player count, mode and agent.
PRECISION = 0.00001  # The smallest half-width that may be requested for a win rate's confidence interval.
SEED = 2**63 - 1
THREADS = 1024
VARIANTS = 2000  # Applies to the points of a sweep, the values in one range, and the values to tune.
STUDY_GAMES = 1_000_000_000  # Games in one run of compare, sweep, cards, tune or robust.
GOAL_FIGURES = 200  # Goals in one run of tune or verify, counted once per player count, mode and agent.
GENERATIONS = 10_000
WORLDS = 8192  # Sets of assumed values that robust samples.
