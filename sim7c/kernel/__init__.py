"""The rules of the game, written in plain Python that numba can also compile.

Labels such as A2 or C7 are rule numbers in docs/rules.md, whose glossary explains the terms of the board game. A set of
seats, items or action types is stored as a bit mask: an integer with one bit for each member.

The code uses these terms of its own:

    record      A structure of fixed size that compiled code can use.
    row         An array of fixed length inside a record.
    tables      A scenario converted to records, which the kernel only reads.
    design      A card as the content defines it, whatever its number of copies.
    card        One physical copy of a design.
    number      The number printed on the back of an Adventure card. Several cards can share one.
    stack       The cards of one number and colour, from which one is drawn at random.
    stock       The Adventure and Exploration decks together.
    site        A position on the map.
    region      A set of connected sites, any of which one move can reach.
    seat        A player's index, counted from 0.
    die         The index of one of a character's items, each of which has a die that shows its durability.
    op          One instruction of a compiled list of card effects.
    task        A card effect that is waiting to run, on the work stack.
    modifier    A lasting effect, which applies for as long as its card is in play.
    offer       The optional bonus that an item or an effect with a price would give to the current action.
    pending     Describes a card whose actions must be dealt with before any other action.

The packages that build on the kernel add these:

    way         The order of the party's goals, its ending, its errands and its path through the map.
    route       A curse's key `route`, which prescribes a way; or the list of actions that the `route` command plays.
    plan        What an agent (a simulated party) works out about a scenario before play.
    itinerary   The terrains that an agent expects to stand on, in order.
    rollout     A copy of a game that is played on to find out how good a choice is.
    workspace   The memory in which one thread plays its games.
    block       A batch of games that are played, counted and checkpointed together.
    lane        One of the games that the `route` command plays side by side in a SIMD vector.
"""
