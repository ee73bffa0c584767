"""Probability distributions over decks of a fixed size, as Markov chains that choose the copies of one face at a time.

`weights[term, face, earlier, copies]` is the weight of taking that many copies of a face, when the faces before it have
given `earlier` cards. A deck's probability is proportional to the product of its faces' weights, summed over the terms.
The deck's size is the largest value of `earlier`. Sums over all the decks take one pass over the faces (the
forward-backward algorithm), so the decks never have to be listed.
"""

import numpy as np
from numpy.typing import NDArray

Weights = NDArray[np.float64]
Counts = NDArray[np.int8]

_RANDOM_BITS = 15


def completed(weights: Weights) -> Weights:
    """Do the backward pass of the forward-backward algorithm over a probability distribution of decks.

    A deck is built by choosing the copies of one kind of card (face) after another, and `weights` scores each choice.
    The result scores each choice together with all the later choices that bring the deck to its full size.
    """
    terms, faces, sizes, width = weights.shape
    later, found = np.zeros((terms, sizes + width)), np.empty_like(weights)
    # Make a sliding-window view of `later`, so that `windows[term, earlier, copies]` reads `later[term, earlier +
    # copies]` without copying it.
    windows: Weights = np.ndarray((terms, sizes, width), float, later, strides=(*later.strides, later.itemsize))
    later[:, sizes - 1], ones = 1, np.ones(width)
    for face in reversed(range(faces)):
        later[:, :sizes] = np.multiply(weights[:, face], windows, out=found[:, face]) @ ones
    return found


def conditional(weights: Weights) -> Weights:
    """Return weights scaled to sum to 1 over their last axis. Those that are all 0 stay so."""
    scaled: Weights = weights / np.maximum(weights @ np.ones(weights.shape[-1]), 1e-300)[..., None]
    return scaled


def marginals(weights: Weights) -> Weights:
    """Return, for each kind of card (face), the joint distribution of two counts of cards in the deck.

    Entry [face, earlier, copies] is the probability that the deck has `copies` cards of that face, and `earlier` cards
    of the faces sorted before it. All entries are 0 if no deck is possible.
    """
    terms, faces, sizes, width = weights.shape
    found = completed(weights)
    reached = found[:, 0].sum(axis=2) * (np.arange(sizes) == 0)
    reached /= reached.sum() or 1
    found = conditional(found)
    following = (np.arange(terms * (sizes + width)).reshape(terms, -1, 1)[:, :sizes] + np.arange(width)).ravel()
    for face in range(faces):
        found[:, face] *= reached[..., None]
        reached = np.bincount(following, found[:, face].ravel(), terms * (sizes + width)).reshape(terms, -1)[:, :sizes]
    total: Weights = found.sum(axis=0)
    return total


def after_moving(before: Weights, copies: NDArray[np.intp], size: int) -> Weights:
    """Update the probabilities of the deck's contents after random cards enter or leave it, until it has `size` cards.

    `before` and the result are indexed by [kind of card (face), the deck's cards of earlier faces, its copies of this
    face]. `copies` has the copies of each face in the deck and the discard pile together.
    """
    faces, sizes, width = before.shape
    after, change = np.zeros((faces, max(sizes, size + 1), width)), size + 1 - sizes
    after[:, :sizes] = before
    # For each kind of card, count the cards that could move: those of the kinds sorted before it (`earlier`), those of
    # the kind itself (`own`), and those of all kinds (`source`).
    earlier, own, source = np.arange(after.shape[1])[:, None], np.arange(width), sizes - 1
    if change > 0:
        earlier, own = (copies.cumsum() - copies)[:, None, None] - earlier, copies[:, None, None] - own
        source = copies.sum() - source
    # The probabilities are indexed by the deck's cards of earlier kinds (rows) and of this kind (columns), so a card
    # that moves shifts a probability by one row or one column. `step` is the direction of that shift.
    step = np.sign(change)
    of_earlier, of_own = ((count + np.zeros_like(after)).ravel()[::step] for count in (earlier, own))
    chances, of_later = after.ravel()[::step], source - of_earlier - of_own
    for moved in range(abs(change)):
        previous, chances = chances, chances * (of_later - moved)
        chances[width:] += (previous * of_earlier)[:-width]
        chances[1:] += (previous * of_own)[:-1]
        chances /= source - moved
    return chances[::step].reshape(after.shape)[:, : size + 1]


def listed(weights: Weights, allowed: NDArray[np.bool_], most: int) -> tuple[Weights, NDArray[np.intp]] | None:
    """List every possible deck with its probability, or return None if there may be more than `most` of them.

    `weights` describes the probability distribution of decks, and `allowed` says which of its entries can occur. The
    decks are returned as the copies of each kind of card, by [deck, kind].
    """
    if completed(allowed[None].astype(float))[0, 0, 0].sum() > most:
        return None
    decks, products = np.zeros((1, len(allowed)), np.intp), np.ones((1, len(weights)))
    for face in range(len(allowed)):
        earlier = decks.sum(axis=1)
        parents, copies = np.nonzero(allowed[face, earlier])
        decks, products = decks[parents], products[parents] * weights[:, face, earlier[parents], copies].T
        decks[:, face] = copies
    chances = products.sum(axis=1)
    return chances[chances > 0] / chances.sum(), decks[chances > 0]


def sample(weights: Weights, count: int, random: np.random.Generator) -> Counts:
    """Return `count` random decks from a probability distribution, as the copies of each kind of card, by [kind, deck].

    The distribution is a mixture. Decks from the same component (term) of it are next to each other.
    """
    terms, faces, sizes, width = weights.shape
    found = completed(weights)
    # The distribution of decks is a mixture. Give each of its components its share of the sample, rounded up or down at
    # random (systematic sampling).
    totals = found[:, 0, 0].sum(axis=1).cumsum()
    repeats = np.diff((totals / totals[-1] * count + random.random()).astype(np.intp), prepend=0)
    # Each sampled deck is built one kind of card at a time. Its state is one index that encodes the mixture component
    # that it comes from and the number of cards that it has so far.
    states, decks = (np.arange(terms) * sizes).repeat(repeats), np.zeros((faces, count), np.int8)
    for face, copies in enumerate(decks):
        cumulative = conditional(found[:, face]).reshape(-1, width).cumsum(axis=1).T
        thresholds = (cumulative * 2**_RANDOM_BITS).round().astype(np.uint16)
        bits = random_bits(count, random) >> (16 - _RANDOM_BITS)
        for threshold in thresholds[(thresholds < thresholds[-1]).any(axis=1)]:
            copies += (bits >= threshold.take(states, mode="wrap")).view(np.int8)
        states += copies
    return decks


def random_bits(count: int, random: np.random.Generator) -> NDArray[np.uint16]:
    """Return `count` random numbers of 16 bits."""
    bits: NDArray[np.uint16] = random.bit_generator.random_raw(-(-count // 4)).view(np.uint16)[:count]
    return bits
