"""The state of one game, stored as one record of fixed size.

Cards, sites and actions are indices into the scenario's tables (tables/layout.py), and 0 means none. A seat is a
player's index, from 0. A die is the index of one of a character's items. The package docstring defines the other terms.
"""

from typing import Annotated

from sim7c import limits
from sim7c.tables.layout import ACTION_SLOTS, CARD_SLOTS, SITE_SLOTS, STACK_SLOTS, Tables
from sim7c.tables.records import I8, I16, I32, I64, U8, Codes, Link, Record

RULES_VERSION = 6
"""The version of the rules. Increase it whenever the same content and seed would give a different game."""

PILE_SLOTS = 1 + limits.ACTION_CARDS
HAND_SLOTS = 96
ITEM_SLOTS = 16
PARTY_ITEMS = limits.PLAYERS * limits.ITEMS
OFFER_SLOTS = 62
WORK_SLOTS = 256
PENDING_SLOTS = 64
LOG_SLOTS = 1 << 16
LARGEST_DRAW = 60
# The most card effects and free choices (such as dropping an item) allowed between two actions. The limit stops endless
# loops.
MAX_STEPS_PER_ACTION = 10_000


class Zone(Codes):
    """The kinds of place where a card can be."""

    STOCK = 0  # in its starting stack (Adventure, Exploration, Advanced Skills), or not yet in the game
    DECK = 1  # in the Action Deck
    PILE = 2  # in the Action Deck's discard pile
    REVEALED = 3  # just drawn, for an action or for a forced discard
    HAND = 4
    ITEM = 5
    SATCHEL = 6
    BOARD = 7
    SHOWN = 8  # drawn from its stack or just crafted, and waiting to be placed
    EVENT = 9  # in play as a temporary event whose action has not ended yet
    PAST = 10  # in the Past, the discard pile for Adventure and Exploration cards
    BANISHED = 11
    AWAY = 12  # set aside, because the character who owns the card is not in play


class GameStep(Codes):
    """The steps of the game's state machine.

    The steps before ACTION are automatic. From ACTION on, except for OVER, each is a decision whose choices legal.py
    lists.
    """

    JOIN = 0  # start the chosen action, and see which characters could join it
    ITEMS = 1  # apply the automatic bonuses, and list the optional items and effects
    COST = 2  # ask which optional bonus to use if any is available, or else how many cards to draw
    RESULT = 3  # count the successes on the drawn cards
    SKILL = 4  # log the action's result, and go on to choosing a drawn card to keep
    DISCARD = 5  # discard the drawn cards, and queue the effects of success or failure
    INTERRUPTED = 6  # end an action during which the party was revived
    CONSEQUENCE = 7  # run the queued card effects
    CLOSE = 8  # finish the action, and check the hand and item limits
    NEXT = 9  # prepare for the choice of the next action
    REDRAW = 10  # draw the extra cards that an effect has granted

    ACTION = 11  # choose the next action, and the character who takes it
    TARGET = 12  # choose the action's target: a destination, a site to explore, or a character
    HELP = 13  # choose which characters take part in the action
    USE = 14  # choose an item or optional effect to use before the draw
    DRAW = 15  # choose how many cards to draw
    KEEP = 16  # choose a drawn Skill card to keep, and the character who keeps it
    PLACE = 17  # choose which item a new item card starts or joins
    LIMIT = 18  # choose what to discard when over a hand or item limit

    # The decisions from here on are rare, so compiled code handles them outside its fast path.
    CONSENT = 19  # in traitor mode, a character who was asked to help agrees or refuses
    BOOST = 20  # choose an optional effect to use after seeing the drawn cards
    PAY = 21  # choose a card to discard to pay an effect's price
    MASTERY = 22  # choose a drawn card that a Mastery effect shuffles back into the deck
    GIVE = 23  # choose the character who gets a new Bonus card
    FACE = 24  # choose which of several revealed cards of one number to take
    BANNER = 25  # choose the held cards whose banner values are added to a card number
    FETCH = 26  # choose a card to move from the discard pile to the hand
    RESTORE = 27  # choose a card to move from the discard pile back to the deck
    WEAR = 28  # choose the item that loses durability
    LEARN = 29  # choose an Advanced Skill card to buy with experience
    SHIELD = 30  # choose whether to use an effect that skips a State card's forced discards
    CLEAR = 31  # choose the terrain to remove when the table is full
    OPTION = 32  # choose an option of a `may` or `either` effect
    REPAIR = 33  # choose the item that regains durability
    OVER = 34


class Outcome(Codes):
    """How a game ended, or PLAYING if it has not. A stalled game is neither won nor lost."""

    PLAYING = 0
    WON = 1
    LOST_DRAW = 2  # a Curse card was drawn from the discard pile during an action
    LOST_DISCARD = 3  # a Curse card was drawn from the discard pile during forced discards
    LOST_PARTY = 4  # the last character in play was eliminated
    LOST_DOOM = 5  # a card made a curse impossible to lift
    STALLED_CAP = 6  # the game reached the maximum number of actions
    STALLED_STUCK = 7  # the party had no legal action left
    STALLED_CHAIN = 8  # a chain of card effects went on for too long and was stopped


class Pile(Record):
    """The Action Deck or its discard pile. The cards are in no particular order, and each draw picks one at random."""

    count: I64
    cards: Annotated[list[U8], PILE_SLOTS]


class ItemState(Record):
    """One item of a character: a stack of cards, top card first, and the durability that its die shows."""

    # How many cards more than the usual limit this item may hold, because of the effects of its own cards.
    room: I16
    durability: U8
    count: U8
    # The index of this item's entry in `GameState.offers`, the list of optional bonuses for an action. It is valid only
    # while that list is being built.
    offer: U8
    cards: Annotated[list[I16], ITEM_SLOTS]


class PlayerState(Record):
    """The state of one player: their character, position, hand and items."""

    changes: I64  # counts changes to the hand, so that agents can tell when cached values are stale
    site: I16
    fire: I16  # the map site of the character's fire figure, or 0 if it is not on the board
    skill_hand: I16  # the change that lasting effects make to the hand limit for Skill cards
    character: U8  # the index of the player's character, or 0 after that character is eliminated
    traitor: bool
    dice: U8  # a bit mask of the entries of `items` that hold an item
    skills: U8  # the number of Skill cards in the hand
    bonuses: U8  # the number of Bonus cards in the hand
    states: U8  # the number of State cards in the hand
    count: U8
    hand: Annotated[list[I16], HAND_SLOTS]  # the cards in the hand, including the Character card
    # For each card in the hand, in the order of `hand`, whether the card has an action. The unused entries are false.
    has_actions: Annotated[list[U8], HAND_SLOTS]
    items: Annotated[list[ItemState], limits.ITEMS]


class SiteState(Record):
    """The cards, fog and figures that are currently at one site (position) of the map."""

    resources: I64  # a bit mask of the resources on the terrain and its permanent events
    forbids: I64  # a bit mask of the action types that the terrain's area forbids
    card: I16
    events: I16  # the first permanent event card here; `GameState.next_event` links to the others
    region: I16  # an ID shared by all sites that one move can travel between; 0 if the site is impassable
    fog: U8  # the area whose face-down Exploration card covers the site, or 0 if there is none
    fires: U8
    seats: U8  # a bit mask of the players whose figures stand here, including players who are away
    laid: bool  # whether the site has been uncovered, and so is listed in `GameState.board`
    visited: bool  # whether a character has stood here, or passed the obstacle here, in this game


class Lasting(Record):
    """One active lasting effect: a bonus or rule that applies for as long as its card is in play."""

    modifier: I16
    # The only map site where the effect applies. It is 0 if the effect applies everywhere, and the marker NARROWED (-1)
    # if it applies only under a condition or in one area.
    site: I16
    # The map site where the effect's card lies, or 0. It is stored separately because the field `site` is overwritten
    # with a marker if the effect has a condition or is limited to an area.
    home: I16
    seats: U8  # a bit mask of the characters that the effect applies to
    die: I8  # the index of the item that must be used to get the effect, or NO_DIE (-1) if no item is needed


class Offer(Record):
    """The bonuses that one item or optional effect would give to the current action.

    `Attempt.aid` uses the same record for the total of all the bonuses applied so far.
    """

    cuts: I64  # a bit mask in which bit n is set if some of the cost reductions add up to exactly n cards
    cut: I32  # the sum of all the cost reductions, in cards
    more: I32  # the number of cards added to the action's cost
    successes: I32
    seven_worth: I32  # the successes that each lucky seven symbol is worth
    sevens: I32
    recovered: I32
    card: I16
    modifier: I16  # the index of the effect in `Tables.modifiers`, or 0 if the bonus comes from using an item
    mastery: U8
    curse_rules: U8
    seat: U8
    die: U8


class Attempt(Record):
    """The state of the action that is currently being resolved."""

    faces: I64  # the symbols on the drawn cards, as counts packed into one integer (see `layout.FACE_BITS`)
    offered: I64  # a bit mask of the optional bonuses in `GameState.offers` that can still be used
    worn: I64  # a bit mask, by `items.item_index`, of the items whose durability fell to 0 in this action
    used: I64  # a bit mask, by `items.item_index`, of the items used in this action
    redraw: I16  # the number of extra cards that an effect has just granted, or DRAW_AGAIN to redo the draw
    aid: Offer  # the total of all the bonuses applied to the action so far
    need: I32
    successes: I32
    action: I16
    card: I16
    target: I16  # the map site that the action is aimed at, or the targeted character's seat plus 1
    site: I16
    event: I16  # the temporary event card to remove from play when the action ends, or 0
    draw: I16
    from_deck: I16  # how many of the drawn cards came from the Action Deck and not from the discard pile
    seat: U8
    able: U8  # a bit mask of the characters who could take part in the action
    party: U8  # a bit mask of the characters who do take part in the action
    asked: U8  # a bit mask of the characters who were asked to help and have not answered yet
    boosting: bool  # whether `GameState.offers` now lists the bonuses for after the draw, not those for before it
    succeeded: bool
    drifts: bool  # whether the barge moves downstream when the action ends
    offer_count: U8


class EffectTask(Record):
    """A card effect that is waiting to run. `verb` is its opcode, and `amount` and `subject` are its operands."""

    amount: I32
    subject: I32
    card: I16
    verb: U8
    seat: U8


class PendingCard(Record):
    """A card, such as an event, whose actions must be dealt with before the party may take any other (rule T3)."""

    card: I16
    seats: U8  # a bit mask of the characters who drew the card or arrived at its terrain


class Debt(Record):
    """A price that is being paid by discarding cards, one card at a time. See payments.py."""

    keyword: I64
    count: I32
    seats: U8
    sources: U8
    resume: U8  # the GameStep to return to when the payment is over


class GameScalars(Record):
    """The fields of a game's state that are single numbers. They are all set to zero when a game starts."""

    deck_key: I64  # the key of the game's random stream for Action Deck draws (see rng.py)
    stock_key: I64
    draw_key: I64
    draws: I64
    hinders: I64  # a bit mask of the action types that an active lasting effect makes harder
    forbidden: I64  # a bit mask of the action types that an active lasting effect forbids to someone
    triggering: I64  # a bit mask of the action types that trigger an active lasting effect
    supplied: I64  # a bit mask of the resources that an active lasting effect provides somewhere
    cards_drawn: I64
    cards_discarded: I64  # the number of cards lost from the deck or discard pile to forced discards
    # The total number of cards that had been drawn or discarded when the party reached its latest goal (an action
    # needed to lift a curse).
    spent_before_stage: I64
    strain_paid: I64
    # A bit mask of the actions that can be taken on the first card, such as an event, that is waiting to be dealt with.
    event_actions: I64
    item_changes: I64  # counts how often a card has entered or left any item
    satchel_changes: I64
    lasting_changes: I64
    characters_used: I64
    actions: I32
    revivals: I32
    last_save: I32
    # How many more card effects and free choices (such as dropping an item) may happen before the next action. The
    # limit stops endless loops.
    steps_left: I32
    lifted: I32  # a bit mask of the curses that have been lifted
    strain: I32
    # The lowest value to which effects may lower the counter `strained_counter`. If that counter rises toward its
    # deadline, this is the amount by which its starting value was shifted. Otherwise it is 0.
    counter_floor: I32
    # The deadline counter whose starting value a study has shifted to make the game harder or easier, if any.
    strained_counter: I16
    stage: I16  # the number (from 1) of the curse's step (goal) that the party reached most recently, or 0
    lasting_count: I16
    experience: I16
    weather: I16
    # The place on the map that is being explored. Its terrain is laid once the Exploration card that covered it has
    # been dealt with.
    opening: I16
    terrains: I16
    board_count: I16
    past_count: I16
    satchel_count: I16
    revealed_count: I16
    entered_count: I16
    entered_mask: I16
    work_count: I16  # the number of card effects that are waiting to run, on the stack `GameState.work`
    step: U8
    outcome: U8
    seats: U8  # the number of players who have joined the game so far
    present: U8  # a bit mask of the seats whose character is in play
    vacant: U8  # a bit mask of the seats whose character was eliminated and may be replaced
    # The number of players at the table now. The limits on hands and items depend on it.
    at_table: U8
    chooser: U8  # the seat of the player who makes the current decision
    section: U8
    over_limit: U8  # a bit mask of the characters whose hand and item limits need to be checked
    next_scheduled: U8
    pending_count: U8
    shown_count: U8


class ActionCounts(Record):
    """Totals for one action over many games: attempts, failures, and cards drawn, discarded and recovered.

    The entry for action 0 counts what happens outside any action.
    """

    taken: I64
    failed: I64
    drawn: I64
    discarded: I64
    recovered: I64


class DesignCounts(Record):
    """How often one card (all its copies together) was revealed, kept, crafted and used, over many games."""

    revealed: I64  # the number of times that the card was taken and put into play
    kept: I64
    crafted: I64
    used: I64


class StageCounts(Record):
    """Statistics for one goal (an action needed to lift a curse), summed over the games that attempted it.

    Goals are numbered from 1. Entry 0 counts the games that were lost before any goal was attempted.
    """

    arrived: I64
    actions: I64  # the number of actions taken before reaching this step of the curse, summed over games
    deck: I64  # the size of the Action Deck on reaching this step of the curse, summed over games
    food: I64  # the number of food cards held on reaching this step of the curse, summed over games
    spent: I64  # the cards drawn or discarded between the curse's previous step and this one, summed over games
    won: I64
    lost_there: I64  # the number of games lost during the action that is this step of the curse
    lost_after: I64  # the number of games lost in other actions, between this step of the curse and the next


class ClockCounts(Record):
    """Statistics, summed over many games, of one counter that harms the party when it reaches a deadline."""

    # The number of games that were lost with this counter at or past its fatal deadline. Games lost by running out of
    # cards are not counted.
    losses: I64
    in_wins: I64  # the sum of the counter's final values in the games that were won


class GameStatistics(Record):
    """Running totals about actions, cards, goals and map sites, summed over many games."""

    actions: Annotated[list[ActionCounts], ACTION_SLOTS]
    designs: Annotated[list[DesignCounts], CARD_SLOTS]
    # Entry n sums the deck's size at the start of each game's action number n + 1.
    deck_sizes: Annotated[list[I64], 1 + limits.ACTION_CAP]
    # For each deadline counter, its value at the start of each game's first, second and later actions, summed over the
    # games. The array is flattened from [action number, counter].
    clock_values: Annotated[list[I64], (1 + limits.ACTION_CAP) * limits.CLOCKS]
    clocks: Annotated[list[ClockCounts], limits.CLOCKS]
    stages: Annotated[list[StageCounts], 1 + limits.GOALS]
    visits: Annotated[list[I64], SITE_SLOTS]  # for each map site, the number of games in which it was visited


class Log(Record):
    """A buffer for up to `LOG_SLOTS` consecutive events of one game, starting with event number `first`.

    Each event is five integers: its `LogEvent` code and four values.
    """

    first: I64
    count: I64
    with_choices: bool  # whether each decision is logged too, which is slow because its legal choices must be listed
    entries: Annotated[list[I32], 5 * LOG_SLOTS]


class ExternalControl(Record):
    """The fields that let Python code pause the game loop at each decision and supply the choice.

    The loop pauses only while the game is being logged. See engine/playout.py.
    """

    choice: I64  # while paused, the choice that the agent suggests; on resuming, the choice that the caller made
    held: bool  # whether the game loop pauses at each decision
    answered: bool  # whether the caller has stored its choice in `choice`, so that the loop can resume
    step: U8  # the GameStep of the decision at which the loop paused, or 0 if it has not paused


class GameState(GameScalars):
    """The complete state of one game. A copy of the record can be played on independently of the original."""

    tables: Link[Tables]
    tally: Link[GameStatistics]
    log: Link[Log]
    logging: bool
    control: ExternalControl
    act: Attempt
    task: EffectTask  # the card effect that is running now, or is waiting for the players' decision
    debt: Debt
    spare_item: ItemState  # temporary storage used when two items are swapped
    deck: Pile
    pile: Pile
    revealed: Annotated[list[U8], PILE_SLOTS]
    position: Annotated[list[U8], PILE_SLOTS]  # each Skill or Curse card's index within the deck or the discard pile
    # A hash table of the Skill and Curse cards that have entered the game, used for random draws.
    entered: Annotated[list[U8], PILE_SLOTS]
    has_entered: Annotated[list[bool], PILE_SLOTS]
    players: Annotated[list[PlayerState], limits.PLAYERS]
    # For each item of the party, a time stamp of the last change to its cards or durability. The time is the value that
    # `item_changes` had then.
    item_changed_at: Annotated[list[I32], PARTY_ITEMS]
    offers: Annotated[list[Offer], OFFER_SLOTS]
    pending: Annotated[list[PendingCard], PENDING_SLOTS]
    shown: Annotated[list[I16], limits.SHOWN]
    work: Annotated[list[EffectTask], WORK_SLOTS]
    # For each active lasting effect, the action types it affects before the draw.
    early_types: Annotated[list[I64], limits.LASTING]
    # For each active lasting effect, the action types it affects after the draw.
    late_types: Annotated[list[I64], limits.LASTING]
    lasting_cards: Annotated[list[I16], limits.LASTING]
    lasting: Annotated[list[Lasting], limits.LASTING]
    counters: Annotated[list[I32], limits.COUNTERS]
    zone: Annotated[list[U8], CARD_SLOTS]
    holder: Annotated[list[I16], CARD_SLOTS]  # for each card, the seat that holds it or the map site where it lies
    # Each card's index in its hand or the satchel, or the index of the item that it is part of.
    slot: Annotated[list[I16], CARD_SLOTS]
    next_event: Annotated[list[I16], CARD_SLOTS]
    placed_by: Annotated[list[I16], CARD_SLOTS]  # for each permanent event card, the action that brought it into play
    # The cards of all the Adventure, Exploration and Advanced Skill stacks. Within each stack, the cards not yet drawn
    # come first.
    stock: Annotated[list[I16], CARD_SLOTS]
    cards_out: Annotated[list[I16], STACK_SLOTS]  # for each stack of cards, how many have been drawn and not returned
    takes: Annotated[list[I32], STACK_SLOTS]  # for each stack of cards, the number of random draws made from it
    past: Annotated[list[I16], CARD_SLOTS]
    satchel: Annotated[list[I16], CARD_SLOTS]
    board: Annotated[list[I16], SITE_SLOTS]  # the list of the map sites that have been uncovered
    places: Annotated[list[SiteState], SITE_SLOTS]
    reached: Annotated[list[bool], SITE_SLOTS]  # working memory for the flood fill over map sites in saving.py
    payers: Annotated[list[I16], CARD_SLOTS]  # working memory for payments.py: the cards that could pay a price
    # Working memory for adding up the banner values on held cards. For each total that can be made, it holds the index
    # in `Tables.banners` of the last card in the sum.
    last_added: Annotated[list[I16], 1 + limits.BANNER_TOTAL]
    arrived: Annotated[list[bool], 1 + limits.GOALS]
    tries: Annotated[list[I32], ACTION_SLOTS]
    wins: Annotated[list[I32], ACTION_SLOTS]
    # For each action, the number of permanent events that it brought into play and that are still on the board. The
    # action cannot be taken again until this is 0.
    blocked: Annotated[list[I16], ACTION_SLOTS]
