"""The games, and all that they declare."""

from sim.classified.game import CLASSIFIED
from sim.hero.game import HERO

GAMES = {game.name: game for game in (CLASSIFIED, HERO)}
QUESTIONS = [question for game in GAMES.values() for question in game.questions.values()]
SWITCHES = [name for game in GAMES.values() for name in game.switches]
