"""How each game's rounds are shown: a module here, and `templates/games/NAME.html`.

The module has `WORDS` for its codes, and `explain(view, events, at)`, whose answer goes to the
template's macros `verdict`, `evidence` and `board`. The macro `tell` puts an event into words,
and `remarks` explains its ruling. A game whose rounds can be corrected also has `version`.

The module's `shown_rules` gives the house rules for the table's page.
"""

from service.console.games import capsa, chan

VIEWS = {"chan": chan, "capsa": capsa}
