"""The largest inputs that sim7c accepts. docs/limits.md lists the same figures for users."""

# Limits on the content of a scenario.
CARDS = 2048  # The most Adventure and Exploration cards, counting every copy.
DESIGNS = 4096  # The most distinct cards that may be defined, whether or not they are in play.
ACTION_CARDS = 255  # The most Skill, Advanced Skill and Curse cards that a scenario may bring into play.
DECK = 127  # The most cards in the Action Deck at the start of a game.
ACTIONS = 8192
ACTIONS_ON_CARD = 62
EFFECTS = 32000  # The most effects on all the cards together.
MODIFIERS = 4096
LASTING = 1024  # The most lasting effects in play at the same time. Further ones have no effect.
COUNTERS = 512
# The most clocks that the agents and the statistics track. A clock is a counter that harms the party at some value.
CLOCKS = 4
# The most counters of a scenario whose final values are saved for each game.
SAVED_COUNTERS = 12
ACTION_TYPES = 62
RESOURCES = 62
KEYWORDS = 62
AREAS = 64
CHARACTERS = 32
CURSES = 16  # The most curses that may be played in the same game.
ROUTE_ENTRIES = 4096  # The most entries (actions to complete and terrains to pass) in one curse's `route`.
NAMED_WAYS = 8  # The most ways through the map that a designer may name in one curse's `ways` table.
GOALS = 256  # The most goals (actions that the party must complete) of all the curses in a game together.
PLAYERS = 5
SCHEDULE = 32
ARROWS = 4
EVENTS_ON_TERRAIN = 4  # The most event cards that are put into play together with one terrain card.
COST = 40
NEED = 40
AMOUNT = 1_000_000  # The largest number in an effect.
HAND = 16  # The largest hand limit for Skill or Bonus cards.
ITEMS = 8
ITEM_SIZE = 8
BANNER_TOTAL = 999  # The largest total that cards with a matching banner symbol may add to a card number.
SHOWN = 16  # The most cards that one effect may reveal at the same time.
ACTION_CAP = 100_000
LEAST_STRAIN = -90
STRAIN = 100_000
# The smallest half-width of a confidence interval that may be requested for a margin. A margin is how many more cards
# could be discarded, for every 100 drawn, before half of the games are lost.
MARGIN_PRECISION = 0.05

# Limits on the calculation of odds, on the `route` command and on spreadsheets.
SEVEN_WORTH = 9
ROUTE_ACTIONS = 10_000  # The most actions that the `route` command plays, counting each repetition.
TRIES = 1000  # The most attempts at an action that is retried until it succeeds.
TABLE_MOVES = 10_000  # The most cards that may be drawn, discarded and so on in the record of a real game.
USES = 99  # The most uses of one crafted item.
SHEET_ROWS = 20_000
SHEET_COLUMNS = 256
WORKBOOK_BYTES = 10_000_000  # The most bytes of XML in an unpacked workbook. Pictures do not count.
WORKBOOK_BYTES_WITH_PICTURES = 200_000_000
WORKBOOK_PARTS = 10_000  # The most files in the zip archive of a workbook. Each picture is one file.
WORKBOOK_ELEMENTS = 400_000  # The most XML elements in a workbook.
WORKBOOK_AREA = 20_000_000  # The most cells in an xlsx file, counting empty ones before each row's last cell.
WORKBOOK_SHEETS = 64

# Limits on the solver that computes optimal play exactly.
SOLVER_DRAWS = 8_000_000  # The most combinations of a remaining deck and a hand drawn from it.
SOLVER_STAGES = 1000
SOLVER_WORK = 15_000_000_000  # The most multiplications that the exact solver may need for one problem.

# Limits on the files that are read.
FILE_BYTES = 2_000_000
CHARACTERS_IN_ALL = 4_000_000  # The most characters of text in all the files of one scenario.
VALUES = 250_000  # The most keys, values and filled cells in all the files of one scenario.
DIGITS = 200
KEY_DEPTH = 16
INCLUDE_DEPTH = 16
INCLUDED_FILES = 256
UPLOAD_BYTES = 10_000_000  # The most bytes in one upload to the workbench.
NESTING = 8  # How deeply `if`, `everyone`, `may` and `either` may be nested in one effect.
PHRASE_LENGTH = 500
OVERRIDE_LENGTH = 10_000  # The most characters in one --set option.

# Limits on simulation runs.
GAMES = 10_000_000_000  # The most games for one combination of curse, player count, mode and agent.
PRECISION = 0.00001  # The smallest half-width that may be requested for a win rate's confidence interval.
SEED = 2**63 - 1
THREADS = 1024
# The most combinations that `sweep` may play, values in one `--vary` range, or numbers that `tune` may adjust.
VARIANTS = 2000
STUDY_GAMES = 1_000_000_000  # The most games in one run of the compare, sweep, cards, tune or robust command.
# The most balance targets in one run of `tune` or `verify`. A target counts once for each combination of player count,
# mode and agent that it applies to.
GOAL_FIGURES = 200
GENERATIONS = 10_000
WORLDS = 8192  # The most random combinations of a scenario's guessed values that the `robust` command may try.
