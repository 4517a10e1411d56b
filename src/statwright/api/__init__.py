"""The Python API. `statwright.__all__` names what is promised; nothing else is."""

from statwright.api.characters import Character as Character
from statwright.api.characters import games as games
from statwright.api.characters import lint as lint
from statwright.api.characters import load as load
from statwright.api.characters import new as new
from statwright.api.characters import rules as rules
from statwright.api.design import Chance as Chance
from statwright.api.design import builds as builds
from statwright.api.design import duel as duel
from statwright.api.design import fight as fight
from statwright.api.design import rolled as rolled
from statwright.api.prep import convert as convert
from statwright.api.prep import export as export
from statwright.api.prep import export_entries as export_entries
from statwright.api.prep import import_entries as import_entries
from statwright.api.prep import import_table as import_table
from statwright.api.prep import library as library
from statwright.api.prep import npcs as npcs
