"""Fights in time: teams, missions, and the duel, which is a scene of one against one."""
