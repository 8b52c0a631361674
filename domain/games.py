"""The one list of games."""

from domain.capsa.game import CAPSA
from domain.chan.game import CHAN

GAMES = {game.name: game for game in (CHAN, CAPSA)}
