"""Running scipy's `milp` within a budget, and keeping its stray lines off standard output."""

import atexit
import ctypes
import math
import os
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from sim.balance.tuner.budget import Budget, Stopped
from sim.balance.tuner.programme import Constraint, Linear, Variable
from sim.core.listener import POLL

_OPTIMAL, _TIME_LIMIT, _INFEASIBLE = 0, 1, 2
_GRACE = 0.5  # seconds for the solver to notice its time limit and hand back what it has
_LAST_WAIT = 0.3
# A solve that never branches still has its cost, and a large programme's nodes count for more.
_NODES_A_SOLVE, _TERMS_A_NODE = 10, 2_000
_STRAY = re.compile(rb"Highs\w+::.*\n")
_STDOUT = 1
_PIPE_WAIT = 0.5  # seconds; only a child process that was started meanwhile keeps the pipe open


class Solution(NamedTuple):
    values: list[float] | None
    doubt: str  # why it isn't proved the best, or proved that there is none; "" if it is


def solve(
    variables: Sequence[Variable],
    rows: Sequence[Constraint],
    cost: Linear,
    budget: Budget,
    most_nodes: float = math.inf,
    presolve: bool = True,
) -> Solution:
    if any(not row.terms and not row.least <= 0 <= row.most for row in rows):
        return Solution(None, "")
    budget.check()
    problem = _problem(variables, rows, cost)
    weight = max(sum(len(row.terms) for row in rows) / _TERMS_A_NODE, 1)
    nodes = min(budget.nodes / weight, most_nodes)
    options = {"mip_rel_gap": 0, "presolve": presolve, "time_limit": max(budget.seconds_left(), 0)}
    options |= {"node_limit": math.ceil(nodes)} if math.isfinite(nodes) else {}

    def run(**changes: int) -> Any:
        with _without_stray_lines():
            return _wait_for(partial(problem, options=options | changes), budget)

    result = run()
    at_node_limit = _at_node_limit(result)
    used = nodes if at_node_limit and math.isfinite(nodes) else result.mip_node_count or 0
    if result.status == _INFEASIBLE and not used and math.isfinite(budget.nodes):
        used = _proof_nodes(run, nodes)
    budget.nodes -= (used + _NODES_A_SOLVE) * weight
    values = None if result.x is None else result.x.tolist()
    # scipy gives a faulty model the status of an infeasible one.
    if result.status == _OPTIMAL or (
        result.status == _INFEASIBLE and "infeasible" in result.message
    ):
        return Solution(values, "")
    if result.status == _TIME_LIMIT or budget.nodes <= 0:
        return Solution(values, budget.ran_out)
    if at_node_limit:
        return Solution(values, "a solve took too long")
    if presolve:  # the usual cause of a solve error
        return solve(variables, rows, cost, budget, most_nodes, presolve=False)
    return Solution(values, "the solver gave up")


def _at_node_limit(result: Any) -> bool:
    return "limit" in result.message.lower() and result.status != _TIME_LIMIT


def _proof_nodes(run: Callable[..., Any], most: float) -> float:
    """The nodes that a proof of "infeasible" took, or up to twice that.

    scipy doesn't count them, so the proof is made again under ever higher limits.
    """
    limit = _NODES_A_SOLVE
    while limit < most and _at_node_limit(run(node_limit=limit)):
        limit *= 2
    return 0 if limit == _NODES_A_SOLVE else min(limit, most)


def _problem(
    variables: Sequence[Variable], rows: Sequence[Constraint], cost: Linear
) -> Callable[..., Any]:
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import csr_array

    matrix = csr_array(
        (
            np.array([c for row in rows for c in row.terms.values()], dtype=float),
            np.array([index for row in rows for index in row.terms], dtype=np.int32),
            np.array([0, *accumulate(len(row.terms) for row in rows)], dtype=np.int32),
        ),
        shape=(len(rows), len(variables)),
    )
    least, most, whole = np.array(variables, dtype=float).T
    costs = np.zeros(len(variables))
    costs[list(cost.terms)] = list(cost.terms.values())
    limits = LinearConstraint(matrix, [row.least for row in rows], [row.most for row in rows])
    return partial(
        milp, costs, integrality=whole.astype(int), bounds=Bounds(least, most), constraints=limits
    )


def _wait_for(work: Callable[[], Any], budget: Budget) -> Any:
    """The solver can't be interrupted, so it gets a thread, and Ctrl-C finds this one waiting."""
    outcome: Future[Any] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, name="hitlab-tuner", daemon=True)
    thread.start()
    try:
        while not outcome.done():
            if budget.seconds_left() < -_GRACE:
                raise Stopped(budget.ran_out)
            wait([outcome], POLL)
    finally:
        if not outcome.done():
            # A solve that ends while Python is shutting down aborts it, so let a short one end.
            atexit.register(thread.join, _LAST_WAIT)
    return outcome.result()


class _Diversion:
    """Standard output belongs to the whole process, so solves that overlap share one."""

    def __init__(self) -> None:
        self.lock, self.users, self.undo = threading.Lock(), 0, ExitStack()


_diversion = _Diversion()


@contextmanager
def _without_stray_lines() -> Iterator[None]:
    """HiGHS prints them from C whatever its options say. What others print is passed on."""
    with _diversion.lock:
        if not _diversion.users:
            with suppress(OSError):  # no standard output, or nowhere to divert it to
                _diversion.undo.enter_context(_diverted())
        _diversion.users += 1
    try:
        yield
    finally:
        with _diversion.lock:
            _diversion.users -= 1
            if not _diversion.users:
                _diversion.undo.close()


@contextmanager
def _diverted() -> Iterator[None]:
    real, (reading, writing) = os.dup(_STDOUT), os.pipe()
    passer = threading.Thread(target=_pass_on, args=(reading, os.dup(real)), daemon=True)
    passer.start()
    try:
        os.dup2(writing, _STDOUT)
        yield
    finally:
        with suppress(OSError, AttributeError):
            ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)
        os.dup2(real, _STDOUT)
        os.close(real)
        os.close(writing)
        passer.join(_PIPE_WAIT)


def _pass_on(source: int, real: int) -> None:
    """A line at a time, so that other jobs' output doesn't wait for the solver."""
    with suppress(OSError), open(source, "rb") as lines, open(real, "wb") as output:
        for line in lines:
            output.write(_STRAY.sub(b"", line))
            output.flush()
