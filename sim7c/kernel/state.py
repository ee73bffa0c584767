"""The state of one game, as one record of fixed size. As in the tables, 0 stands for no card, site or action."""

from typing import Annotated

from sim7c import limits
from sim7c.tables.layout import ACTION_SLOTS, CARD_SLOTS, SITE_SLOTS, STACK_SLOTS, Tables
from sim7c.tables.records import I8, I16, I32, I64, LINK, U8, Codes, Record

RULES_VERSION = 5
"""Raised whenever the same content and seed would give a different game."""

PILE_SLOTS = 1 + limits.ACTION_CARDS
HAND_SLOTS = 96
ITEM_SLOTS = 16
OFFER_SLOTS = 62
WORK_SLOTS = 256
PENDING_SLOTS = 64
LOG_SLOTS = 1 << 16
LARGEST_DRAW = 60
FUEL = 10_000  # effect steps and free choices from one action to the next


class Zone(Codes):
    """Where a card is."""

    STOCK = 0  # its own deck: Adventure, Exploration or Advanced Skills; or, for a character's cards, the box
    DECK = 1
    PILE = 2
    REVEALED = 3  # drawn for an action or a forced discard
    HAND = 4
    ITEM = 5
    SATCHEL = 6
    BOARD = 7
    SHOWN = 8  # taken, and not yet put anywhere
    EVENT = 9  # a temporary event that waits for its action
    PAST = 10
    BANISHED = 11
    AWAY = 12  # with a character who is not in play


class GameStep(Codes):
    """What happens next. From ACTION on it is a decision, which `legal.py` lists the choices for."""

    JOIN = 0
    ITEMS = 1
    COST = 2
    RESULT = 3
    SKILL = 4
    DISCARD = 5
    INTERRUPTED = 6
    CONSEQUENCE = 7
    CLOSE = 8
    NEXT = 9
    REDRAW = 10

    ACTION = 11  # which action, and who is active
    TARGET = 12  # where to, which fog, or whom
    HELP = 13  # who is involved
    USE = 14  # an item or priced effect, before the draw
    DRAW = 15  # how many cards
    KEEP = 16  # which Skill card, and for whom
    PLACE = 17  # where an item goes
    LIMIT = 18  # what to let go

    # The decisions that come seldom
    CONSENT = 19  # whether one who is asked does help (traitor mode)
    BOOST = 20  # a priced effect, once the cards are seen
    PAY = 21  # which card pays for it
    MASTERY = 22  # which card goes back to the deck
    GIVE = 23  # who gets a Bonus card
    FACE = 24  # which of the cards shown is taken
    BANNER = 25
    FETCH = 26
    RESTORE = 27
    WEAR = 28  # which item loses durability
    LEARN = 29
    SHIELD = 30  # whether to skip a State's discards
    CLEAR = 31  # which terrain leaves a full table
    OPTION = 32  # of a `may` or an `either`
    REPAIR = 33  # which item regains durability
    OVER = 34


class Outcome(Codes):
    """How a game ended."""

    PLAYING = 0
    WON = 1
    LOST_DRAW = 2  # a Curse card from the pile, in an action's draw
    LOST_DISCARD = 3  # likewise, in forced discards
    LOST_PARTY = 4  # every character's adventure is over
    LOST_DOOM = 5  # a curse can no longer be lifted
    STALLED_CAP = 6
    STALLED_STUCK = 7  # no legal action
    STALLED_CHAIN = 8  # effects without end


class Pile(Record):
    """The Action Deck or the discard pile. It has no order: a card is sampled when it is drawn."""

    count: I64
    cards: Annotated[list[U8], PILE_SLOTS]


class ItemState(Record):
    """One die and its cards, the top card first."""

    room: I16  # what its cards add to the size limit
    durability: U8
    count: U8
    offer: U8  # scratch for bonuses.py
    cards: Annotated[list[I16], ITEM_SLOTS]


class PlayerState(Record):
    """A seat at the table, and the character who plays from it."""

    changes: I64  # how often the hand has changed
    site: I16
    fire: I16  # the site of the fire figure
    skill_hand: I16  # what effects add to the Skill limit
    character: U8  # 0 once eliminated
    traitor: bool
    dice: U8  # which items exist
    skills: U8
    bonuses: U8
    states: U8
    count: U8
    hand: Annotated[list[I16], HAND_SLOTS]  # the Character card too
    items: Annotated[list[ItemState], limits.ITEMS]


class SiteState(Record):
    """What lies at a site."""

    resources: I64  # of the terrain and its events
    forbids: I64  # action types
    card: I16
    events: I16  # the first permanent event; `GameState.next_event` leads to the others
    region: I16  # equal for sites joined by an unbroken chain; 0 where nobody can pass
    fog: U8  # the area of the fog there
    fires: U8
    seats: U8  # who stands here, players who are away too
    laid: bool  # listed in `GameState.board`
    visited: bool  # in this game, someone has stood here or passed the obstacle


class Lasting(Record):
    """A lasting effect in play."""

    modifier: I16
    site: I16  # 0 if it is not tied to one, and NARROWED if it has a condition or an area
    home: I16  # what `site` would be if it were not NARROWED
    seats: U8
    die: I8


class Offer(Record):
    """What an item or a priced effect would add to an action. `Attempt.aid` is the sum of all that was added."""

    cuts: I64  # bit n is set if its reductions can add up to n
    cut: I32  # all of them together
    more: I32
    successes: I32
    seven_worth: I32
    sevens: I32
    recovered: I32
    card: I16
    modifier: I16  # 0 for an item
    mastery: U8
    curse_rules: U8
    seat: U8
    die: U8


class Attempt(Record):
    """The action under way."""

    faces: I64  # the sum of those revealed
    offered: I64  # the offers that can be taken now
    worn: I64  # the dice used down to 0, eight to a seat
    used: I64  # likewise, the dice used
    redraw: I16  # the further cards that an effect has just granted, or DRAW_AGAIN
    aid: Offer
    need: I32
    successes: I32
    action: I16
    card: I16
    target: I16  # a site, or a seat plus 1
    site: I16
    event: I16  # the temporary event that ends with it
    draw: I16
    from_deck: I16  # the first so many revealed cards came from the Action Deck
    seat: U8
    able: U8  # seats that may be involved
    party: U8  # seats that are
    asked: U8  # seats yet to consent
    boosting: bool  # the offers are those made after the draw
    succeeded: bool
    drifts: bool
    offer_count: U8


class EffectTask(Record):
    """An entry of the work stack."""

    amount: I32
    subject: I32
    card: I16
    verb: U8
    seat: U8


class PendingCard(Record):
    """A card whose actions come before any other (T3)."""

    card: I16
    seats: U8  # who was involved, or arrived


class Debt(Record):
    """Cards still to be discarded as a price; see payments.py."""

    keyword: I64
    count: I32
    seats: U8
    sources: U8
    resume: U8  # a Step


class GameScalars(Record):
    """The fields of a game that are single numbers. They are cleared at the start."""

    deck_key: I64  # see rng.py
    stock_key: I64
    draw_key: I64
    draws: I64
    hinders: I64  # action types that a lasting effect makes harder for someone
    forbidden: I64  # likewise, those that one forbids, or is triggered by
    triggering: I64
    supplied: I64  # resources that one supplies somewhere
    cards_drawn: I64
    cards_discarded: I64  # by force
    spent_before_stage: I64  # both together, on arrival at the latest goal
    strain_paid: I64
    event_actions: I64  # which of the first pending card's actions can be taken
    item_changes: I64  # how often a card has entered or left an item
    satchel_changes: I64
    lasting_changes: I64
    characters_used: I64
    survival: float  # the chance of no Curse card in all the last life's draws from the pile; see engine/scoring.py
    actions: I32
    revivals: I32
    last_save: I32
    fuel: I32
    lifted: I32
    strain: I32
    stage: I16  # the latest goal that the party has arrived at
    lasting_count: I16
    experience: I16
    weather: I16
    opening: I16  # the site whose fog was lifted, to be laid once its Exploration card is gone
    terrains: I16
    board_count: I16
    past_count: I16
    satchel_count: I16
    revealed_count: I16
    first_from_pile: I16  # among the revealed cards, when some last came from the pile
    entered_count: I16
    entered_mask: I16
    depth: I16
    step: U8
    outcome: U8
    survivor_step: U8  # what would have come next, had a Curse card from the pile not ended the game
    seats: U8  # how many have been filled
    present: U8  # seats whose character is in play
    vacant: U8  # seats whose player waits for a new character
    at_table: U8  # the player count that sets the limits
    chooser: U8  # whose decision it is; it matters only to Fate cards
    section: U8
    over_limit: U8  # seats that may be over a limit
    next_scheduled: U8
    pending_count: U8
    shown_count: U8


class ActionCounts(Record):
    """What an action did, over many games. Entry 0 takes what happens outside actions."""

    taken: I64
    failed: I64
    drawn: I64
    discarded: I64
    recovered: I64


class DesignCounts(Record):
    """What became of a card, over many games."""

    revealed: I64  # the times that its `on_reveal` was due
    kept: I64
    crafted: I64
    used: I64


class StageCounts(Record):
    """Sums over the games that arrived at a goal, which is to try it. Entry 0 takes the losses before any goal."""

    arrived: I64
    actions: I64  # these three are as on arrival
    deck: I64
    food: I64
    spent: I64  # cards drawn and discarded since the last arrival
    won: I64
    lost_there: I64  # in the goal's own action
    lost_after: I64  # in another, before the next arrival


class GameStatistics(Record):
    """Counts that add up over games."""

    actions: Annotated[list[ActionCounts], ACTION_SLOTS]
    designs: Annotated[list[DesignCounts], CARD_SLOTS]
    deck_sizes: Annotated[list[I64], 1 + limits.ACTION_CAP]  # summed as action n + 1 begins
    stages: Annotated[list[StageCounts], 1 + limits.GOALS]
    visits: Annotated[list[I64], SITE_SLOTS]  # games in which the site was visited


class Log(Record):
    """A window of a game's events, from number `first` on. Each event is five numbers."""

    first: I64
    count: I64
    entries: Annotated[list[I32], 5 * LOG_SLOTS]


class ExternalControl(Record):
    """How a caller outside the loop makes the decisions; see engine/playout.py.

    The loop can halt at a decision only while the game is being logged.
    """

    choice: I64  # at a halt, the agent's; to go on, the caller's
    held: bool  # halt at each decision
    answered: bool  # go on with `choice`
    step: U8  # the decision at which it halted; 0 if it did not


class GameState(GameScalars):
    """The whole state of a game. A copy of this record can be played on by itself."""

    tables: Annotated[Tables, LINK]
    tally: Annotated[GameStatistics, LINK]
    log: Annotated[Log, LINK]
    logging: bool
    control: ExternalControl
    act: Attempt
    task: EffectTask  # the one that waits for a decision
    debt: Debt
    spare_item: ItemState  # for swapping two
    deck: Pile
    pile: Pile
    revealed: Annotated[list[U8], PILE_SLOTS]
    position: Annotated[list[U8], PILE_SLOTS]  # of an Action card in the deck or pile
    entered: Annotated[list[U8], PILE_SLOTS]  # a hash table of the Action cards that have been in play; see rng.py
    has_entered: Annotated[list[bool], PILE_SLOTS]
    players: Annotated[list[PlayerState], limits.PLAYERS]
    offers: Annotated[list[Offer], OFFER_SLOTS]
    pending: Annotated[list[PendingCard], PENDING_SLOTS]
    shown: Annotated[list[I16], limits.SHOWN]
    work: Annotated[list[EffectTask], WORK_SLOTS]
    early_types: Annotated[list[I64], limits.LASTING]  # four rows with an entry for each lasting effect in play
    late_types: Annotated[list[I64], limits.LASTING]
    lasting_cards: Annotated[list[I16], limits.LASTING]
    lasting: Annotated[list[Lasting], limits.LASTING]
    counters: Annotated[list[I32], limits.COUNTERS]
    zone: Annotated[list[U8], CARD_SLOTS]
    holder: Annotated[list[I16], CARD_SLOTS]  # a seat or a site
    slot: Annotated[list[I16], CARD_SLOTS]  # in a hand or the satchel; for a card in an item, its die
    next_event: Annotated[list[I16], CARD_SLOTS]
    placed_by: Annotated[list[I16], CARD_SLOTS]  # the action that attached a permanent event
    stock: Annotated[list[I16], CARD_SLOTS]  # each stack's cards, those still in it first; see stock.py
    gone: Annotated[list[I16], STACK_SLOTS]  # how many are not
    takes: Annotated[list[I32], STACK_SLOTS]
    past: Annotated[list[I16], CARD_SLOTS]
    satchel: Annotated[list[I16], CARD_SLOTS]
    board: Annotated[list[I16], SITE_SLOTS]  # the sites laid
    places: Annotated[list[SiteState], SITE_SLOTS]
    reached: Annotated[list[bool], SITE_SLOTS]  # scratch for saving.py
    payers: Annotated[list[I16], CARD_SLOTS]  # scratch for payments.py
    last_added: Annotated[list[I16], 1 + limits.BANNER_TOTAL]  # scratch for banners.py
    arrived: Annotated[list[bool], 1 + limits.GOALS]
    tries: Annotated[list[I32], ACTION_SLOTS]
    wins: Annotated[list[I32], ACTION_SLOTS]
    blocked: Annotated[list[I16], ACTION_SLOTS]  # T4: events that it placed and that are still attached
