"""Characters drawn change by change down a network (Warnow, Evans, Ringe & Nakhleh 2006)."""

from __future__ import annotations

import numpy as np

from stammbaum.kernels.compiled import kernel
from stammbaum.model.arrays import Floats, Ints

#: The state that can recur, and the filling of a slot without a state.
RECURRING, EMPTY = 0, -1
_DEATH = 4.0


@kernel
def evolve(
    steps: Ints,
    times: Floats,
    crossings: Floats,
    about: Floats,
    states: Ints,
    crossed: Ints,
    chance: np.random.Generator,
) -> None:
    """Fill `states`, by character, node and slot for synonyms.

    A row of `steps` has a node's parent and a donor or -1. By character and node, `times` has the
    expected changes from the parent, and `crossings` the chance to take the donor's states. A row
    of `about` has a character's homoplasy, its chance to start in the recurring state, the birth
    rate of its synonyms, and whether it is irreversible.
    """
    slots = states.shape[2]
    for character in range(len(states)):
        homoplasy, at_root, birth, irreversible = about[character]
        own, fresh = states[character], 1
        own[0, 0] = RECURRING if chance.random() < at_root else fresh
        for node in range(1, len(steps)):
            source = steps[node, 0]
            if steps[node, 1] >= 0 and chance.random() < crossings[character, node]:
                source = steps[node, 1]
                crossed[node] += 1
            count, left = 0, times[character, node]
            for slot in range(slots):
                own[node, slot] = own[source, slot]
                count += own[node, slot] != EMPTY
            while left > 0 and not (irreversible and own[node, 0] == RECURRING):
                born, lost = birth * (count < slots), _DEATH * count * (count > 1)
                left -= chance.standard_exponential() / (count + born + lost)
                if left < 0:
                    break
                event, slot = chance.random() * (count + born + lost), int(chance.random() * count)
                fresh += 1
                if event < count:
                    recurs = own[node, slot] != RECURRING and chance.random() < homoplasy
                    own[node, slot] = RECURRING if recurs or irreversible else fresh
                elif event < count + born:
                    own[node, count] = fresh
                    count += 1
                else:
                    count -= 1
                    own[node, slot] = own[node, count]
                    own[node, count] = EMPTY
