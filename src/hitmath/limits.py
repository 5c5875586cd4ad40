"""Every limit on input and work. docs/limits.md lists them."""

TEXT = 20_000
"""Characters in one turn, or in one target's defenses."""
NESTING = 20
"""Levels of parentheses, braces or TOML keys."""
NUMBER = 1_000_000
"""Any one number: a modifier, a DC, a die's sides, hit points."""
PRODUCT = 1_000_000_000
"""The largest result of a `*`."""
DICE = 10_000
"""Dice written in one turn."""
FACES = 200_000
"""Dice rolled for one hit, with rerolls, explosions and a critical hit."""
ACTION_FACES = 500_000
"""Damage dice rolled for one action, on all of its targets."""
PARTS = 50
"""Damage parts in one attack."""
SHARES = 5_000
"""Ways to share a total that the table gave among an attack's parts."""
MULTIPLIER = 10
"""The critical multiplier."""
BOOST = 100
"""The most that a `boost`, or a reaction to an attack roll, adds."""
ATTACKS = 1_000
"""Attacks in one round, or in one action on all of its targets."""
DEFENSES = 200
"""Defenses on one target."""
EFFECTS = 100
"""Lasting effects on one creature."""
ALTERNATIVES = 512
"""Ways to assign resistances to the types of one hit."""
READINGS = 64
"""Ways to read the typeless and two-type damage of one hit."""
REQUEST = 2_000_000
"""Bytes in one JSON request."""
HOUSE_WORDS = 50
"""New types, materials or groups in house rules."""
FILE = 64_000_000
"""Bytes in one creature file, and in a workbook once it is unzipped."""
CREATURES = 20_000
"""Creatures in one file."""
ENTRIES = 300
"""Traits and actions of one creature."""
BLOCK_LINES = 2_000
"""Lines in one stat block."""
CLUTTER = 60_000
"""Lines and commas (in JSON, brackets) in a creature file that is not a sheet. Every 50 characters add one."""
CLUTTER_EACH = 2_000
"""More of the same, for each creature in the file."""
ROWS = 100_000
"""Rows in one sheet of creatures, empty ones included."""
COLUMNS = 500
"""Columns in one sheet of creatures."""
TABLE_COLUMNS = 20
"""Creatures side by side in one 3.5 table."""
OUTCOMES = 250_000
"""From the lowest total to the highest, in any one distribution."""
WORK = 1_500_000_000
"""Steps of arithmetic for one set of odds. A step takes about a nanosecond."""
ODDS_EFFECTS = 16
"""Effects that a round's attacks bring and that its odds must follow."""
PATHS = 5_000
"""Ways that one attack, or one other step of a turn, can go in odds, its damage aside."""
BODIES = 8_000_000
"""Ways that a target's hit points, nonlethal damage and drain can stand after one hit."""
ROUNDS = 1_000
"""Rounds that `by_round` and `killed_by` cover."""
DAY = 100
"""Fights in one day."""
BUILDS = 500
"""Builds in one sweep."""
SWEEP_ROWS = 100_000
"""Builds times targets in one sweep."""
CELLS = 500_000
"""Builds times targets times rounds in one sweep."""
SWEEP_NAMES = 50_000_000
"""Characters in the names of builds and targets, over all of a sweep's rows."""
SWEEP_WORK = 20_000_000_000
"""Steps of arithmetic for one sweep."""
CURVES = 12
"""Builds in one chart of a single target."""
THREADS = 4
"""HTTP requests of one op that are worked on at once. Others wait their turn."""
SAMPLES = 10_000_000
"""Totals drawn by one `sample`."""
LINE_WORDS = 100
"""In a line of `hitmath fight play`."""
COMBATANTS = 200
"""Combatants in one fight, and so the targets of one action."""
COMBATANT_SIZE = 100_000
"""Bytes in one combatant's actions, defenses and notes. A fight saves them for each copy."""
NAME = 60
"""Characters in the name of a combatant, a fight or a timed defense."""
FIGHTS = 1_000
"""Saved fights."""
AMEND = 500
"""Actions that an amendment can reach back over."""
EXPLAINED = 20
"""Earlier hits whose arithmetic one answer gives."""
FORECAST_FIGHTS = 1_000_000
"""Fights that one forecast plays."""
FORECAST_ROWS = 50
"""Counts in the range of one forecast."""
FORECAST_DAY = 20
"""Encounters in the day of one forecast."""
FORECAST_PAIRS = 200
"""Kinds of combatant in the party, times kinds among the foes of one encounter."""
FORECAST_CHOICES = 20_000
"""The actions of each kind of combatant in one encounter, times the kinds that it faces."""
FORECAST_WORK = 50_000_000
"""Fights times combatants, over all of a forecast's encounters and rows."""
KEYS = 10_000
"""Idempotency keys that are remembered."""
EXPORT = 500_000_000
"""Bytes in an exported fight, and in its log as it is saved."""
TOOL_ANSWER = 16_000
"""Bytes in an MCP answer, past which its details are left out."""
LOG = 10_000
"""Logged actions in one answer."""
