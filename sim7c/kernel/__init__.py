"""The rules, in plain Python that numba also compiles.

Labels such as A2 or C7 are the rule numbers of docs/rules.md, whose glossary has the terms of the game. A set of seats,
dice or action types is an integer with one bit for each member. The code also uses these terms:

    record, row      a structure of fixed size that compiled code can use; an array within one
    tables           a scenario as records
    design, card     a card as the content defines it; one physical copy
    number, stack    a card number; the cards of one number and colour, from which one is taken at random
    stock            the Adventure and Exploration decks
    site, region     a place on the map; the sites that one move can reach
    seat             a player's place at the table, counted from 0
    op, task         an instruction of compiled effects; an entry of the stack that runs them
    modifier         a lasting effect
    offer            what an item or a priced effect would add to the action under way
    pending          a card whose actions come before any other
    fuel             the steps of effects that may still run before the next action

And in the packages that build on it:

    plan, state      what an agent works out before play; what it remembers in one game
    stage            to an agent, one step of the itinerary
    forecast         what a card will save on the rest of the itinerary
    lead             a prize off the itinerary that may be worth a detour
    outlay, stake    what an action is expected to cost, and what its failure costs, in cards
    rollout          a copy of a game, played on to try a choice
    workspace        the memory in which one thread plays
    block            games that are played, counted and checkpointed together
    lane             one of the games that a route plays at once in a SIMD vector
"""
