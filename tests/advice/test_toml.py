"""A design that is no TOML."""

import re

import pytest

from sim.core.toml import read_toml
from tests.advice.following import refusal
from tests.design.alley import TEXT

KEY, CURLY = "a key with a space, a sign or a letter outside A-Z", "curly quotes"
TEXT_, SHARE = "text goes in quotes", "a percentage or a range"


def followed(text, said):
    lines = text.split("\n")
    for fault in said.splitlines():
        number, line = re.search(r"line (\d+): .*?; (?:write (.*)|delete the line)", fault).groups()
        lines[int(number) - 1] = line or ""
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("wrong", "cause", "right"),
    [
        ("Martial Arts = { df = 2 }  # Bob's", KEY, '"Martial Arts" = { df = 2 }'),
        ("[hero.characters.Iron Man]  # new", KEY, '[hero.characters."Iron Man"]'),
        ("[hero.characters.Mr. Big Shot]", KEY, '[hero.characters."Mr. Big Shot"]'),
        ("[hero.characters.O'Neil]", KEY, '[hero.characters."O\'Neil"]'),
        ('["Old claws".left arm]', KEY, '["Old claws"."left arm"]'),
        ("left arm.crush = 4", KEY, '"left arm".crush = 4'),
        ("a = { b c = 1, d = 2, e f.g = 3 }", KEY, 'a = { "b c" = 1, d = 2, "e f".g = 3 }'),
        ("Épée = 1", KEY, '"Épée" = 1'),
        ("[hero.characters.刀]", KEY, '[hero.characters."刀"]'),
        ("```toml\na = 1\n```", "code fence", "a = 1"),
        ('a\u00a0=\u00a0"b\u00a0c"\n\u00a0d = 1', "non-breaking space", 'a = "b\u00a0c"\nd = 1'),
        ("a = [1]\u202f", "non-breaking space", "a = [1]"),
        ("\u200ba = 1", "zero-width space", "a = 1"),
        ("a = “Bob’s”", CURLY, 'a = "Bob’s"'),
        ('a = "b”', CURLY, 'a = "b"'),
        ("a = [\n  ‘b’,\n]", CURLY, 'a = ["b"]'),
        ("min = -5 %  # or so", SHARE, 'min = "-5 %"'),
        ("a = { df = 3, df_range = 2-4 }", SHARE, 'a = { df = 3, df_range = "2-4" }'),
        ("name = Hands, heads", TEXT_, 'name = "Hands, heads"'),
        ("attack = 2.5d6K energy", TEXT_, 'attack = "2.5d6K energy"'),
        ("a = [head, left arm, true, 1e3]", TEXT_, 'a = ["head", "left arm", true, 1e3]'),
        ('sheet = "C:\\Users\\me\\hits.csv"', "with / in place", 'sheet = "C:/Users/me/hits.csv"'),
        ('a = 5e\nb = """\nc d = e\n"""', TEXT_, 'a = "5e"\nb = "c d = e\\n"'),
    ],
)
def test_the_cause_is_named_and_the_line_to_write_is_read(wrong, cause, right):
    text = f"format = 1\n{wrong}\nz = 2020-01-02\n"
    said = refusal(read_toml, text)
    assert all(cause in fault and fault.count("; ") == 1 for fault in said.splitlines())
    assert read_toml(followed(text, said)) == read_toml(f"format = 1\n{right}\nz = 2020-01-02")


def test_a_pasted_design_is_mended_in_one_go(load, alley):
    text = "```\n" + TEXT.replace('"Old claws"', "Old claws").replace('"6e"', "6e") + "```"
    text = text.replace("stun = ", "stun\u00a0= ").replace('"10d6"', "“10d6”")
    assert load(followed(text, refusal(load, text))) == alley


@pytest.mark.parametrize(
    "text",
    [
        "a = 1\na = 2",
        "a = \nb = “c”",
        "a = [1\nb = 5%",
        'a = 1 b = 2\nc = "C:\\\\x.csv"',
        'a = "b\nc = 1e3',
        "Here is your design:\na = 1",
        "a = 35 // stun",
    ],
)
def test_no_advice_is_given_for_what_is_not_the_cause(text):
    assert not re.search("write|quotes|delete", refusal(read_toml, text))
