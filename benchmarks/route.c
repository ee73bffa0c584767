/* A route in scalar C, one game at a time: the yardstick for the SIMD lanes. route.py builds and calls it.

   The cards lie in one array, the deck first and the pile after it, so a draw or a recovery is one swap across the
   border. A card is a word with a byte for each sign, so a draw is counted by adding. A place costs one step of
   wyrand and one multiplication. It keeps the same tallies as the lanes, for one life and the `chain` reading. */

#include <stdint.h>
#include <string.h>

enum { STARS = 0, LEFT = 8, RIGHT = 16, BOTH = 24, SEVENS = 32, CURSES = 40 };

typedef struct { int64_t draw, need, sevens, recover, penalty, retry; } Action;
typedef struct { int64_t succeeded, playing, cards_left; } Tally;
typedef struct { uint64_t *cards, random; int in_deck, in_play; } Game;

static inline int smaller(int one, int other) { return one < other ? one : other; }
static inline int sign(uint64_t shown, int which) { return shown >> which & 255; }

static inline int below(Game *game, int size) {
    game->random += 0xa0761d6478bd642full;
    __uint128_t product = (__uint128_t)game->random * (game->random ^ 0xe7037ed1a0b428dbull);
    return (uint64_t)(uint32_t)(product >> 64 ^ product) * size >> 32;
}

static inline uint64_t move(Game *game, int from, int to) {
    uint64_t card = game->cards[from];
    game->cards[from] = game->cards[to];
    return game->cards[to] = card;
}

/* Returns 0 if a Curse card came from the pile. */
static inline int draw(Game *game, int count, uint64_t *shown) {
    int pile = game->in_deck, from_deck = smaller(count, game->in_deck);
    uint64_t sum = 0;
    for (int card = 0; card < from_deck; card++, game->in_deck--)
        sum += move(game, below(game, game->in_deck), game->in_deck - 1);
    for (count -= from_deck; count && pile < game->in_play; count--, pile++) {
        uint64_t card = move(game, pile + below(game, game->in_play - pile), pile);
        if (card >> CURSES) return 0;
        sum += card;
    }
    *shown = sum;
    return 1;
}

static inline void recover(Game *game, int count) {
    for (count = smaller(count, game->in_play - game->in_deck); count; count--, game->in_deck++)
        move(game, game->in_deck + below(game, game->in_play - game->in_deck), game->in_deck);
}

static inline int successes(uint64_t shown, int seven_worth) {
    int left = sign(shown, LEFT), right = sign(shown, RIGHT), both = sign(shown, BOTH);
    int pairs = smaller(left, right) + both - ((both > 0) & (left + right == 0));
    return sign(shown, STARS) + pairs + sign(shown, SEVENS) * seven_worth;
}

void play(const uint64_t *deck, int size, const Action *actions, int length, int64_t games, Tally *restrict tallies) {
    uint64_t cards[128], shown;
    memcpy(cards, deck, size * sizeof *cards);
    Game game = {.cards = cards, .random = 1, .in_play = size};
    while (games--) {
        game.in_deck = size; /* any order will do, since every card is picked at random */
        for (int number = 0; number < length; number++) {
            const Action *action = actions + number;
            if (!draw(&game, action->draw, &shown)) break;
            if (!action->need || successes(shown, action->sevens) >= action->need) {
                recover(&game, action->recover);
                tallies[number].succeeded++;
            } else if (!draw(&game, action->penalty, &shown)) {
                break;
            }
            tallies[number].playing++;
            tallies[number].cards_left += game.in_deck;
        }
    }
}
