"""Every limit on input. Each sits well above what a real game needs.

`make docs` makes docs/limits.md of the `#:` comments: one above a constant is that limit's row,
and one that stands alone is copied as Markdown. A name that ends in BYTES is shown as a size.
"""

#: # Limits

#: Input past a limit is refused with a message that names the limit, and nothing is changed.
#: Odds, duels and builds are exact or refused. Only a [forecast](forecasts.md) is ever estimated,
#: and it says so, with its margin. A *step* is about one name, number or operator of a formula,
#: each time that it is worked out.

#: ## Dice and formulas

#: Digits in a number
DIGITS = 30
#: Characters in a formula
FORMULA_LENGTH = 2_000
#: Nesting within a formula
FORMULA_DEPTH = 40
#: Nesting, added up through every value that a formula names
CHAIN_DEPTH = 120
#: Values in a chain, each of which names the next
CHAIN_VALUES = 40
#: Steps to work out a sheet, or to do an action
STEPS = 300_000
#: Dice in an expression
DICE = 10_000
#: Sides of a die
SIDES = 1_000_000
#: Extra rolls of an exploding die, which then stops
EXPLOSIONS = 10
#: Rerolls of one die under `rr`, times the dice in its pool
REROLLS = 1_000_000

#: ## Exact odds

#: Different totals in a distribution
DISTRIBUTION_TOTALS = 100_000
#: Digits in one of its chances
DISTRIBUTION_DIGITS = 4_000
#: Steps to work it out
DISTRIBUTION_WORK = 12_000_000
#: Ways in which the totals of an action's rolls combine
ODDS_PATHS = 20_000
#: Steps for an action's odds
ODDS_STEPS = 1_000_000
#: Targets of an action
TARGETS = 50
#: Rows of a `--vary` table
VARY_ROWS = 201
#: Steps for all its rows
VARY_STEPS = 4_000_000

#: ## Rulebooks

#: File size, with its library
RULEBOOK_BYTES = 2_500_000
#: Entries in its library, of all lists together
LIBRARY_ENTRIES = 10_000
#: Entries of one list that its reference shows; `library` lists them all
REFERENCE_ENTRIES = 200
#: Home-made rulebooks in a chain, each of which extends the next
EXTENDED_RULEBOOKS = 5
#: Parts: ten for each definition, and one for each word or sign of a formula
RULEBOOK_PARTS = 40_000
#: Attributes
ATTRIBUTES = 60
#: Choices of a field
CHOICES = 200
#: Rows of a table
TABLE_ROWS = 2_000
#: Examples
EXAMPLES = 200
#: Seconds for `lint` to run them
EXAMPLE_SECONDS = 10
#: Problems that `lint` lists at a time
RULEBOOK_FAULTS = 20
#: Rows of a table, columns or outcomes that a form of Change the game shows
FORM_ROWS = 200
#: A number that answers a kit's question
KIT_NUMBER = 100_000

#: The largest built-in game, YAUGS, has about a fifth of the parts allowed.

#: ## Characters

#: File size
CHARACTER_BYTES = 2_000_000
#: Nesting in the file
CHARACTER_DEPTH = 30
#: Rows of one kind, such as skills; items in a list; amounts in a bonus
ROWS = 500
#: Bonuses
BONUSES = 200
#: Characters in a name or label
NAME_LENGTH = 200
#: Characters in notes or other text
TEXT_LENGTH = 50_000
#: Times that a step of creation is taken
STEP_REPEATS = 100
#: Random builds drawn and checked, where the rules are too tangled to solve
RANDOM_TRIES = 1_000
#: Mistakes listed for one edit
EDIT_MISTAKES = 50
#: Seconds that a command waits for another to finish with a folder
LOCK_SECONDS = 30

#: ## NPCs, spreadsheets and exports

#: NPCs made at a time
NPCS = 20_000
#: Draws of one NPC that may break a rule before the request is refused
NPC_TRIES = 200
#: Size of a CSV or XLSX file
SPREADSHEET_BYTES = 30_000_000
#: Size of a workbook when unpacked
WORKBOOK_UNPACKED_BYTES = 80_000_000
#: Files inside a workbook
WORKBOOK_PARTS = 2_000
#: Characters in a spreadsheet, in or out
SPREADSHEET_CHARACTERS = 20_000
#: Columns
SPREADSHEET_COLUMNS = 2_000
#: Cells, with the empty ones that the file spells out
SPREADSHEET_CELLS = 3_000_000
#: Rows of titles above the header
TITLE_ROWS = 100
#: Bad cells listed
LISTED_MISTAKES = 1_000
#: Sheets in one PDF
PRINTED_SHEETS = 200
#: Characters in an export of cards, Markdown or another tool's format
EXPORTED_CHARACTERS = 1_000
#: Rolls exported for one action; the rest are reported as left out
ROLLS_AN_ACTION = 500
#: Totals tried to find an exported roll's outcomes
EXPORTED_TOTALS = 1_000
#: Ranges of totals listed for an exported roll's outcomes
EXPORTED_BANDS = 24
#: Builds that `convert --legal` tries
LEGAL_TRIES = 3_000
#: Steps of an exact search for a random or nearest build; past that, builds are tried in turn
LEGAL_STEPS = 3_000_000

#: ## Duels and builds

#: States of one fighter, in a duel or a fight
DUEL_STATES = 4_000
#: Positions (both states, and whose turn), unless wounds never affect a side's turn
DUEL_POSITIONS = 200_000
#: Steps of a duel
DUEL_STEPS = 20_000_000
#: Scores tried for an attribute, either side of its start
BUILD_REACH = 500
#: Illegal scores in a row, after which no further one is tried
BUILD_GAP = 100
#: Steps of a search for builds
BUILD_STEPS = 15_000_000
#: Requirements
REQUIREMENTS = 50
#: Builds listed
BUILDS_LISTED = 1_000

#: Work that can be foreseen to pass one of these is refused before it starts. The rest is refused
#: within some seconds.

#: ## Fights

#: Fighters, of both sides together
FIGHTERS = 200
#: Attacks in one turn, in a duel or a fight
ATTACKS = 100
#: Runs of a fight
FIGHT_RUNS = 1_000_000
#: Rounds after which one run is stopped, and counted as won by neither
FIGHT_ROUNDS = 1_000
#: Turns in all the runs; a page plays fewer runs instead, and shows the wider margin
FIGHT_TURNS = 100_000_000
#: Steps to work out the odds of the fighters' attacks
FIGHT_STEPS = 20_000_000

#: ## Rolled heroes

#: Steps of formulas for exact odds; past that, heroes are sampled
ROLLED_STEPS = 1_500_000
#: Steps of arithmetic on their chances; past that too, heroes are sampled
ROLLED_WORK = 25_000_000
#: Of those, the steps on any one table of chances, which bounds the memory that it takes
ROLLED_TABLE_WORK = 8_000_000
#: Steps of arithmetic for the rarity of one score, which is then left out
RARITY_WORK = 10_000_000
#: Heroes in a sample, unless you ask for another number
ROLLED_RUNS = 2_000
#: Heroes that you can ask for
ROLLED_MOST_RUNS = 100_000
#: Choices of an option that are shown side by side
ROLLED_CHOICES = 8
#: Steps of a sample
ROLLED_SAMPLE_STEPS = 100_000_000

#: ## The web app

#: Players in a campaign
PLAYERS = 100
#: Characters in a campaign
CAMPAIGN_CHARACTERS = 20_000
#: Characters of one player
PLAYER_CHARACTERS = 50
#: Edits of a draft that can be undone
DRAFT_EDITS = 100
#: Combatants in an encounter
COMBATANTS = 100
#: Rounds that a bonus can last
BONUS_ROUNDS = 10_000
#: The party's counters
COUNTERS = 100
#: Size of a request
REQUEST_BYTES = 3_000_000
#: Size of a backup
BACKUP_BYTES = 500_000_000
#: Requests from one link in a burst
REQUEST_BURST = 500
#: Requests a second after that
REQUESTS_A_SECOND = 50
#: Wrong tokens from one network address, at once and then each minute
WRONG_TOKENS = 20
#: Log entries searched for Redo, for what blocks an undo, and for a form's last inputs
LOG_LOOK_BACK = 1_000
#: Log entries that one page of a search looks through
LOG_SEARCHED = 3_000
#: Pages open with one link
OPEN_PAGES = 100
#: Log entries in one answer of the JSON API
LOG_ENTRIES = 500
#: Characters in an `Idempotency-Key`
KEY_LENGTH = 255
#: Hours for which one is remembered
KEY_HOURS = 24
#: Workbench questions under way at once
JOBS = 4
#: Seconds for one of them
JOB_SECONDS = 120
#: Dice expressions in one chart
CHARTED_DICE = 8
#: Entries offered at once for a pick; searching finds the rest
ENTRIES_SHOWN = 25
#: Names that a box suggests; any other can be typed
NAMES_SUGGESTED = 50
#: Entries that an import's preview shows; all are imported
PREVIEWED_ENTRIES = 200
#: Characters that an import's preview shows; all are imported
PREVIEWED_ROWS = 500
#: Columns whose meaning can be chosen in an import's preview
PREVIEWED_COLUMNS = 200
#: NPCs made at a time on a page
NPCS_ON_A_PAGE = 100
