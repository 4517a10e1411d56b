"""One fight, forecast by Statwright and by a loop that was written for it alone.

Both answer with the party's share of the wins, and then each fighter's of ending down.
"""

import random
from pathlib import Path

# Hit points, combat rating, damage rating, armor, defense and Speed, which initiative doubles.
HEROES = [(30, 3, 8, 2, 2, 1), (24, 4, 6, 1, 3, 2), (22, 1, 7, 0, 1, 0), (18, 0, 5, 0, 0, -1)]
RAIDER = (12, 1, 6, 0, 0, 0)
PENALTIES = Path(__file__).with_name("wound_penalties.toml")
POINTS_TO_A_PENALTY = 5
POISON = Path(__file__).with_name("poison.toml")
POISON_ROUNDS = 3
CLASSES = {
    "Fighter": {"armor": "Chain Mail", "weapons": ["Longsword"]},
    "Rogue": {"armor": "Leather Armor", "weapons": ["Rapier"]},
    "Cleric": {"armor": "Scale Mail", "weapons": ["Mace"]},
    "Wizard": {"weapons": ["Quarterstaff"]},
}
MONSTERS = [
    *("Ape", "Axe Beak", "Baboon", "Bandit", "Blood Hawk", "Giant Lizard", "Giant Rat", "Goblin"),
    *("Giant Weasel", "Guard", "Hyena", "Kobold", "Orc", "Scout", "Thug", "Tribal Warrior"),
]
# Sixteen of these make a fight of about the same length.
TYPICAL_MONSTER = "Orc"
SRD = Path(__file__).parents[2] / "examples" / "srd.toml"


def forecast(has_penalties, runs):
    return _forecast(PENALTIES if has_penalties else "talislanta", runs)


def poisoned_forecast(runs):
    return _forecast(POISON, runs)


def srd_forecast(are_different, runs):
    import statwright
    import statwright.api

    scores = {"str": 15, "dex": 14, "con": 13, "int": 12, "wis": 10, "cha": 8}
    party = [
        statwright.new(SRD, scores | {"race": "Human", "class": kind, "level": 5} | gear)
        for kind, gear in CLASSES.items()
    ]
    kinds = MONSTERS if are_different else [TYPICAL_MONSTER] * len(MONSTERS)
    made = {kind: statwright.new(SRD, template=kind, seed=1) for kind in set(kinds)}
    foes = [made[kind] for kind in kinds]
    return lambda: statwright.fight(party, foes, runs, seed=1), lambda found: found.rounds


def _forecast(game, runs):
    import statwright
    import statwright.api

    def make(numbers):
        hp, rating, damage, armor, defense, speed = numbers
        values = {"race_hp": hp, "cr": rating, "weapons.club": damage, "armor": armor, "spd": speed}
        return statwright.new(game, values | {"defense_level": defense - rating}, npc=True)

    party, foes = [*map(make, HEROES)], [make(RAIDER)] * 7

    def read(found):
        return [float(found.odds["a"]), *(float(each.down) for each in found.characters)]

    return lambda: statwright.fight(party, foes, runs, seed=1), read


def _dealt(actor, target, penalty):
    """The damage for each face of the d20."""
    totals = (face + actor[1] - target[4] - penalty for face in range(1, 21))
    blows = (0 if total <= 5 else actor[2] // 2 if total <= 10 else actor[2] for total in totals)
    return [max(0, blow - target[3]) for blow in blows]


def plain_loop(has_penalties, runs):
    fighters, party = HEROES + [RAIDER] * 7, len(HEROES)
    full, speeds = [each[0] for each in fighters], [each[5] for each in fighters]
    everyone, chance = range(len(fighters)), random.Random(2).random

    def work():
        steps = range(max(full) // POINTS_TO_A_PENALTY + 1 if has_penalties else 1)
        tables = [[[_dealt(a, b, n) for b in fighters] for n in steps] for a in fighters]
        wins, down = 0, [0] * len(fighters)
        for _ in range(runs):
            hp, heroes, raiders = full.copy(), [*everyone[:party]], [*everyone[party:]]
            totals = [-2 * speed - int(chance() * 20) for speed in speeds]
            order = sorted(everyone, key=totals.__getitem__)
            while heroes and raiders:
                for actor in order:
                    if hp[actor] <= 0:
                        continue
                    foes = raiders if actor < party else heroes
                    target = foes[int(chance() * len(foes))]
                    step = (full[actor] - hp[actor]) // POINTS_TO_A_PENALTY if has_penalties else 0
                    hp[target] -= tables[actor][step][target][int(chance() * 20)]
                    if hp[target] <= 0:
                        down[target] += 1
                        foes.remove(target)
                        if not foes:
                            break
            wins += not raiders
        return [count / runs for count in (wins, *down)]

    return work, list


def poisoned_loop(runs):
    fighters, party = HEROES + [RAIDER] * 7, len(HEROES)
    full, speeds = [each[0] for each in fighters], [each[5] for each in fighters]
    everyone, chance = range(len(fighters)), random.Random(2).random

    def work():
        tables = [[_dealt(a, b, 0) for b in fighters] for a in fighters]
        wins, down = 0, [0] * len(fighters)
        for _ in range(runs):
            hp, heroes, raiders = full.copy(), [*everyone[:party]], [*everyone[party:]]
            totals = [-2 * speed - int(chance() * 20) for speed in speeds]
            order = sorted(everyone, key=totals.__getitem__)
            # The turn, counted from the first, on which each one's poison ends.
            turn, ends = 0, [0] * len(fighters)
            while heroes and raiders:
                for actor in order:
                    turn += 1
                    if hp[actor] <= 0:
                        continue
                    own, foes = (heroes, raiders) if actor < party else (raiders, heroes)
                    if turn < ends[actor]:
                        hp[actor] -= 1 + int(chance() * 4)
                        if hp[actor] <= 0:
                            down[actor] += 1
                            own.remove(actor)
                    for _ in range(2 if hp[actor] > 0 else 0):
                        target = foes[int(chance() * len(foes))]
                        face = int(chance() * 20)
                        hp[target] -= tables[actor][target][face]
                        if face + 1 + fighters[actor][1] - fighters[target][4] > 10:
                            ends[target] = turn + POISON_ROUNDS * len(order)
                        if hp[target] <= 0:
                            down[target] += 1
                            foes.remove(target)
                            if not foes:
                                break
                    if not (heroes and raiders):
                        break
            wins += not raiders
        return [count / runs for count in (wins, *down)]

    return work, list
