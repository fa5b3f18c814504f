"""Following a refusal's advice.

A case is an input with its faulty part in «marks», a pattern that its refusal must hold, and what
takes the place of that part. In this, \\1 stands for words of the refusal itself.
"""

import re

import pytest

import sim

_MARKED = re.compile("«(.*?)»", re.DOTALL)


def refusal(read, *arguments, **keywords):
    with pytest.raises(sim.InputError) as caught:
        read(*arguments, **keywords)
    return str(caught.value)


def follow(read, marked, advice, fix=r"\1"):
    """Gives what is read once the advice is followed."""
    said = refusal(read, _MARKED.sub(r"\1", marked))
    found = re.search(advice, said)
    assert found, said
    return read(_MARKED.sub(lambda _: found.expand(fix), marked))


def cases(*rows):
    return pytest.mark.parametrize("case", rows, ids=range(len(rows)))
