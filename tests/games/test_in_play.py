"""Money, items, conditions and spells in the five built-in games."""

from fractions import Fraction

import pytest
from games.playing import bases, do, makers, odds, refused, table

from statwright.dice.sources import RealDice
from statwright.engine.actions import action
from statwright.engine.explain.explanation import account

GAMES = ["talislanta", "twelve-point", "seventh-sun", "atlantean", "yaugs"]
every_game = pytest.mark.parametrize("id", GAMES)
with_hit_points = pytest.mark.parametrize("id", GAMES[:2])
_, npc = makers("talislanta")


def made(id, fields=""):
    return makers(id)[1](fields)


def conditions(character):
    return list(character.bonuses)


def in_full(actor, command, *targets, dice=""):
    """Returns the engine's result, which also has the details and the timed conditions."""
    id, *inputs = command.split()
    faces = RealDice([int(face) for face in dice.split(",") if face])
    return action.do(actor._state, id, inputs, [each._state for each in targets], faces)


def rounds_given(*arguments, **how):
    return [each.rounds for each in in_full(*arguments, **how).timed]


@pytest.fixture
def shopper(id, tmp_path):
    path = tmp_path / "shop.toml"
    path.write_text(f'format = 3\nextends = "{id}"\nlibrary.gear.Rope.cost = 2.5', "utf-8")
    return made(path, "money=10")


@every_game
def test_a_game_ships_no_gear_or_conditions_to_pick(id):
    with refused("library"):
        do(made(id, "money=5"), "buy item=Rope")
    with refused("0 or more"):
        made(id, "money=-1")


@every_game
def test_buying_adds_to_what_is_held_at_the_library_s_price(shopper):
    once = do(shopper, "buy item=rope").actor
    assert (once["gear.Rope.quantity"], once["money"]) == (1, Fraction(15, 2))
    again = do(once.set({"gear.Rope.cost": 0}), "buy item=Rope quantity=3").actor
    assert (again["gear.Rope.quantity"], again["money"]) == (4, 0)
    with refused("costs", "only 0"):
        do(again, "buy item=Rope")
    with refused("1 or more"):
        do(shopper, "buy item=Rope quantity=-1")


@table(
    "id, command, dice, value",
    ("talislanta", "attribute_roll stat=int", "9", "total"),
    ("talislanta", "skill_roll skill=Climb", "9", "total"),
    ("talislanta", "reaction", "9", "total"),
    ("talislanta", "initiative", "9", "total"),
    ("talislanta", "attack", "9", "total"),
    ("talislanta", "cast", "9", "total"),
    ("talislanta", "pursue", "9", "total"),
    ("twelve-point", "attribute_test stat=will difficulty=8", "3,4", "total"),
    ("twelve-point", "skill_test skill=Climbing difficulty=8", "3,4", "total"),
    ("seventh-sun", "attribute_roll stat=brawn difficulty=8", "1,2,3", "total"),
    ("seventh-sun", "skill_roll skill=insight difficulty=8", "1,2,3", "total"),
    ("seventh-sun", "contest stat=brawn against=brawn", "1,2,3", "total"),
    ("seventh-sun", "attack", "1,2,3", "total"),
    ("yaugs", "check stat=str", "30", "target_number"),
)
def test_penalties_add_up_and_are_named(id, command, dice, value):
    fields = {
        "talislanta": "weapons.Axe=6 skills.Climb.attribute=dex",
        "twelve-point": "skills.Climbing=1",
        "seventh-sun": "weapons.Axe=d6",
    }
    well = made(id, fields.get(id, ""))
    ill = well.set({"conditions.Fever.penalty": 2, "conditions.Dazed.penalty": 1})
    targets = [made(id)] if command.split()[0] in ("attack", "pursue", "contest") else []
    plain, labelled, hindered = (
        do(each, command, *targets, dice=dice) for each in (well, well.add_bonus("Wet"), ill)
    )
    assert hindered.values[value] == plain.values[value] - 3
    shown = account(in_full(ill, command, *targets, dice=dice).resolutions[0])
    assert "Fever 2 + Dazed 1" in " ".join([shown.headline, *shown.details])
    assert "ruling" in hindered.bases
    assert (labelled.working, labelled.bases) == (plain.working, plain.bases)


@pytest.mark.parametrize("command", ["save stat=str", "reaction", "rally", "surprise", "dodge"])
def test_a_penalty_makes_every_atlantean_save_harder(command):
    ill = made("atlantean", "conditions.Fever.penalty=2")
    assert odds(ill, command) == odds(made("atlantean"), f"{command} modifier=-2")
    assert "Fever 2" in " ".join(do(ill, command, dice=9).working)


def test_a_roll_with_no_penalty_is_not_marked_as_a_ruling():
    assert bases(do(npc().add_bonus("Wet"), "attribute_roll stat=int", dice=9)) == "book published"
    roll = "attribute_roll stat=brawn difficulty=3"
    assert bases(do(made("seventh-sun").add_bonus("Wet"), roll, dice="3,3,3")) == "book"


@table(
    "fields, typed, total",
    ("con=6", "", 6),
    ("con=12", "", 10),
    ("con=-2", "", 0),
    ("con=6 options.offsets=no", "", 0),
    ("con=6 per=3", "penalty=5", 1),
    ("con=6 per=3", "penalty=5 offset_by=per", 4),
)
def test_an_attribute_offsets_a_condition(fields, typed, total):
    hibo = npc(f"{fields} conditions.Disease.penalty=10 conditions.Disease.offset_by=con")
    assert do(hibo, f"attribute_roll stat=int {typed}", dice=10).values["total"] == total


def test_a_death_roll_takes_no_penalty():
    result = do(npc("damage=20 conditions.Disease.penalty=10"), "death_roll", dice=12)
    assert result.values["total"] == 12


@every_game
@pytest.mark.parametrize("rounds", [0, 3])
def test_an_item_is_used_up_and_gives_its_condition(id, rounds):
    holder = made(id, f"gear.Smoke.gives=Hidden gear.Smoke.rounds={rounds}")
    own, other = do(holder, "use item=Smoke"), do(holder, "use item=Smoke", made(id))
    assert (conditions(own.actor), own.actor["gear.Smoke.quantity"]) == (["Hidden"], 0)
    assert (conditions(other.actor), conditions(other.targets[0])) == ([], ["Hidden"])
    for result, targets in ((own, []), (other, [made(id)])):
        assert rounds_given(holder, "use item=Smoke", *targets) == ([3] if rounds else [])
        with refused("no Smoke left"):
            do(result.actor, "use item=Smoke")


@with_hit_points
@table("healing, damage", ("d6", 1), ("d6+9", 0), ("d6-9", 5))
def test_a_potion_heals_its_user_or_a_target(id, healing, damage):
    holder = made(id, f"damage=5 gear.Potion.healing={healing}")
    assert do(holder, "use item=Potion", dice=4).actor["damage"] == damage
    given = do(holder, "use item=Potion", made(id, "damage=5"), dice=4)
    assert (given.actor["damage"], given.targets[0]["damage"]) == (5, damage)


@with_hit_points
def test_conditions_hurt_together(id):
    ill = made(id, "conditions.Venom.hurts=d4 conditions.Fire.hurts=2d6").add_bonus("Wet")
    assert do(ill, "start_turn", dice="4,1,2").actor["damage"] == 7
    quiet = do(made(id).add_bonus("Wet"), "start_turn")
    assert (quiet.changes, quiet.values) == ([], {})


@table("fields, damage", ("armor=9", 4), ("damage=25", 29), ("slain=yes", 0))
def test_poison_ignores_armor_and_the_dead(fields, damage):
    assert do(npc(f"{fields} conditions.Venom.hurts=4"), "start_turn").actor["damage"] == damage


@table("id, rest", ("talislanta", "rest days="), ("twelve-point", "rest nights="))
def test_rest_counts_down_a_condition_s_days(id, rest):
    ill = made(id, "conditions.Fever.days=3 conditions.Cold.days=1").add_bonus("Curse")
    after = do(ill, f"{rest}2").actor
    assert (conditions(after), after["conditions.Fever.days"]) == (["Fever", "Curse"], 1)
    assert conditions(do(after, f"{rest}1").actor) == ["Curse"]


MAGE = "mr=4 damage=9 skills.Wizardry=6 skills.Wizardry.attribute=mr spells.X.skill=Wizardry"


def mage(**cells):
    return npc(MAGE).set({f"spells.X.{k}": v for k, v in (cells | {"difficulty": -10}).items()})


def test_a_spell_brings_its_skill_and_difficulty():
    assert do(mage(), "cast spell=X difficulty=1", dice=9).values["total"] == 10
    assert do(mage(), "cast spell=X level=2", dice=9).values["total"] == 5
    assert do(mage(), "cast", dice=9).values["total"] == 13
    assert bases(do(npc(), "cast", dice=9)) == bases(do(npc(), "cast", npc(), dice=9))


@table(
    "dice, damages, given",
    ("20,4,5", [9, 6, 0], ["Dazed"]),
    ("11,4,5", [9, 6, 0], ["Dazed"]),
    ("10,4,5", [4, 1, 0], []),
    ("5", [0, 0, 0], []),
)
def test_one_cast_reaches_every_target(dice, damages, given):
    targets = [npc(f"armor={armor}") for armor in (0, 3, 12)]
    result = do(mage(damage="2d6", gives="Dazed"), "cast spell=X", *targets, dice=dice)
    assert [each["damage"] for each in result.targets] == damages
    assert [conditions(each) for each in result.targets] == [given] * 3
    assert (result.actor["damage"], conditions(result.actor)) == (9, [])
    assert result.actor["spells_today"] == (result.values["total"] < 20)


@table("dice, damage, given", ("11,5", 4, ["Warded"]), ("10,5", 7, []), ("5", 9, []))
def test_a_spell_heals_its_targets_or_else_its_caster(dice, damage, given):
    healer = mage(healing="d6", gives="Warded", rounds=2)
    own = do(healer, "cast spell=X", dice=dice)
    other = do(healer, "cast spell=X", npc("damage=9 armor=3"), dice=dice)
    for healed, targets in ((own.actor, []), (other.targets[0], [npc()])):
        assert (healed["damage"], conditions(healed)) == (damage, given)
        assert rounds_given(healer, "cast spell=X", *targets, dice=dice) == [2] * len(given)
    assert (other.actor["damage"], conditions(other.actor)) == (9, [])


def test_a_spell_with_no_target_does_not_hurt_its_caster():
    assert do(mage(damage="2d6"), "cast spell=X", dice=15).actor["damage"] == 9


@pytest.mark.parametrize("dead", ["slain=yes", "minor=yes damage=20"])
def test_nothing_heals_the_dead(dead):
    healer = mage(healing="5").set({"gear.Potion.healing": "5"})
    for attempt in (
        lambda: do(healer, "cast spell=X", npc(), npc(dead)),
        lambda: do(healer, "use item=Potion", npc(dead)),
        lambda: do(npc(f"{dead} gear.Potion.healing=5"), "use item=Potion"),
    ):
        with refused("dead do not heal"):
            attempt()


@table("face, left", (1, []), (8, ["dying"]), (12, ["stable"]), (20, []))
@pytest.mark.parametrize("before", ["dying", "stable"])
def test_a_death_roll_leaves_only_its_latest_result(face, left, before):
    assert conditions(do(npc("damage=20").add_bonus(before), "death_roll", dice=face).actor) == left


HEALINGS = {
    "heal": lambda hurt: do(hurt, "heal amount=5").actor,
    "rest": lambda hurt: do(hurt, "rest").actor,
    "own potion": lambda hurt: do(hurt.set({"gear.P.healing": "5"}), "use item=P").actor,
    "potion": lambda hurt: do(npc("gear.P.healing=5"), "use item=P", hurt).targets[0],
    "spell": lambda hurt: do(mage(healing="10"), "cast spell=X", hurt, dice=8).targets[0],
}


@pytest.mark.parametrize("way", HEALINGS)
@pytest.mark.parametrize("state", ["dying", "stable"])
def test_any_healing_above_0_ends_dying_and_stable(way, state):
    at_0, at_1 = (HEALINGS[way](npc(f"damage={n}").add_bonus(state)) for n in (25, 24))
    assert (at_0["hp"], conditions(at_0)) == (0, [state])
    assert (at_1["hp"], conditions(at_1)) == (1, [])


@pytest.mark.parametrize("face", [1, 15])
def test_an_attack_spends_ammunition_whether_or_not_it_hits(face):
    archer = npc("weapons.Bow=8 weapons.Bow.ammo=Arrows weapons.Knife=3")
    spent = do(archer.set({"gear.arrows.quantity": 1}), "attack", npc(), dice=face).actor
    assert spent["gear.arrows.quantity"] == 0
    for empty in (archer, spent):
        with refused("Bow needs Arrows"):
            do(empty, "attack", npc())
    assert do(spent, "attack weapon=Knife", npc(), dice=15).targets[0]["damage"] == 3


@table(
    "fields, load",
    ("", 0),
    ("weapons.Axe.weight=7", 7),
    ("gear.Rope=2 gear.Rope.weight=3", 6),
    ("gear.Rope=2 gear.Rope.weight=3 weapons.Axe.weight=7", 13),
    ("weapons.Axe.weight=7 load=1", 1),
)
def test_weapons_count_toward_the_load(fields, load):
    assert npc(f"weapons.Axe=6 {fields}")["load"] == load


@pytest.mark.parametrize("fields", ["spd=2", "spd=-1 load=150"])
def test_a_pursuit_is_an_opposed_speed_roll(fields):
    both = ("pursue", "attribute_roll stat=spd against=spd")
    ours, same = (odds(npc(fields), f"{each} difficulty=2", npc("spd=1")) for each in both)
    assert ours == same


@table("level, left", (2, 0), (0, 4), (-3, 6))
def test_a_skill_costs_twice_its_new_level(level, left):
    pupil = npc(f"xp=6 skills.Climb={level} skills.Climb.attribute=dex")
    after = do(pupil, "improve_skill skill=Climb").actor
    assert (after["skills.Climb.level"], after["xp"]) == (level + 1, left)


def test_a_skill_is_not_bought_on_credit():
    with refused("6 XP", "only 5"):
        do(npc("xp=5 skills.Climb=2 skills.Climb.attribute=dex"), "improve_skill skill=Climb")


def test_a_seventh_sun_skill_roll_takes_the_skill_s_attribute():
    hero = made("seventh-sun", "spirit=2 brawn=-1")
    roll = "skill_roll difficulty=11 skill="
    assert do(hero, f"{roll}insight", dice="3,3,3").values["total"] == 11
    assert do(hero, f"{roll}insight stat=brawn", dice="3,3,3").values["total"] == 8
    with refused("guile", "needs a stat"):
        do(hero, f"{roll}guile")


def test_a_seventh_sun_contest_is_one_roll_for_all():
    targets = [made("seventh-sun", f"agility={n}") for n in (0, 3)]
    found = odds(made("seventh-sun"), "contest stat=brawn against=agility", *targets)
    assert set(found) == {"success,success", "success,resisted", "resisted,resisted"}


# House rules that were stored before the games had any of this


def older(tmp_path, id, text, fields=""):
    path = tmp_path / "older.toml"
    path.write_text(f'format = 2\nextends = "{id}"\n{text}', "utf-8")
    return made(path, fields)


@every_game
def test_older_house_rules_keep_their_own_ids(id, tmp_path):
    hero = older(
        tmp_path,
        id,
        """fields = { money = -5, spells = 2, conditions = "list" }
        actions.buy.changes = "money -= 1"
        actions.use.changes = ["spells -= 1", "conditions += 'Tired'"]""",
    )
    after = do(do(hero, "buy").actor, "use").actor
    assert (after["money"], after["spells"], after["conditions"]) == (-6, 1, ["Tired"])


def test_older_changes_are_made_once(tmp_path):
    hero = older(
        tmp_path,
        "talislanta",
        """actions.attack.changes = "target.damage += 2 * dealt"
        actions.cast.changes = "spells_today += 3"
        actions.rest = { changes = "damage -= 1", inputs.days.default = 2 }""",
        "damage=9 weapons.Bow=4 weapons.Bow.ammo=Arrows gear.Arrows=2 conditions.Cold.days=3",
    )
    shot = do(hero, "attack", hero, dice=15)
    assert (shot.targets[0]["damage"], shot.actor["gear.Arrows.quantity"]) == (17, 1)
    assert do(hero, "cast", dice=15).actor["spells_today"] == 3
    rested = do(hero, "rest").actor
    assert (rested["damage"], rested["conditions.Cold.days"]) == (8, 1)


@table(
    "id, text",
    ("talislanta", 'actions.hurt.inputs.where = "text"'),
    (
        "talislanta",
        'actions.cast = { inputs.level = { type = "text", default = "" }, values.total = "die" }',
    ),
    ("talislanta", 'actions.cast = { outcomes = [{ id = "cast" }], values.spells_used = 1 }'),
    ("talislanta", 'actions.cast = { targets = "one", changes = "damage += target.armor" }'),
    ("talislanta", 'tables.death_table.rows = { "5 or less" = "dead", "6+" = "revived" }'),
    ("talislanta", 'remove = ["actions.attack", "roles.attack", "fields.weapons"]'),
    ("talislanta", 'remove = ["actions.rest", "roles.rest", "fields.gear"]'),
    ("seventh-sun", 'actions.contest.changes = "fatigue += target.wounds"'),
    ("seventh-sun", 'fields.gear.columns.quantity = "text"'),
    *((id, 'fields.gear = "text"') for id in GAMES),
)
def test_older_house_rules_that_reshape_the_game_still_load(id, text, tmp_path):
    assert older(tmp_path, id, text)["money"] == 0


def test_an_older_default_load_keeps_its_meaning(tmp_path):
    hero = older(tmp_path, "talislanta", "fields.load.default = 5")
    assert (hero["load"], hero.set({"gear.Rope.weight": 3})["load"]) == (5, 3)
