"""The worked examples of the post on Classified, whose ratings the starter holds."""

import pandas as pd
from showing import heading, say, table

import sim


def post_examples(design: sim.Design) -> None:
    """Shows nothing for any other design."""
    if design != sim.load():
        return
    rows = []
    for name in ("fist", "crowbar", "pistol"):
        for place in ("hand", "head"):
            hits = [
                sim.classified.explain(design, weapon=name, location=place, toughness=toughness)
                for toughness in range(2, 9)
            ]
            degrees = {f"Toughness {hit['toughness']}": f"{hit['degree']}DI" for hit in hits}
            rows.append({"Hit": f"{name} to the {place}", "Damage": hits[0]["damage"], **degrees})
    heading("The post's worked examples")
    table(pd.DataFrame(rows))
    hand = {"location": "hand", "toughness": 4}
    blunt = sim.classified.explain(design, weapon="crowbar", **hand)
    lethal = sim.classified.explain(design, table="lethal", df=blunt["df"], **hand)
    say(
        f"The post gives 15 damage for a crowbar to the hand, but the published 15 should be "
        f"{blunt['damage']}. The hand's lethal rating gives {lethal['rating']} × {lethal['df']} = "
        f"{lethal['damage']}, and a crowbar is blunt: {blunt['rating']} × {blunt['df']}."
    )
