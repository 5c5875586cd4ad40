"""Grows the rules' trees, a path at a time, and keeps what came of each path."""

import numpy as np

from hitmath.errors import HitmathError, LimitError
from hitmath.run.exact.notes import notes_on
from hitmath.run.forecast.arrays import Array, Column, Memo, Numbered
from hitmath.run.forecast.rehearsal import Chores, Rehearsal, Root, Rule, Said, Told
from hitmath.run.forecast.tokens import BITS, TOKEN, Tokens
from hitmath.run.forecast.trees import Draw, Trees

MOST_LEAVES = 200_000
"""Past this, the trees start anew, so that memory grows with neither the fights nor the rounds."""
_RULE_BITS = 63 - 2 * BITS - 16
CHORES, _RESULT, _SAID = 2, 3, 4


class Forest:
    """A leaf is kept as a few numbers. Whoever wants more of it has its rule played again."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self._rules: list[Rule] = []
        self.chores = Numbered(Chores())
        self._notes: dict[tuple[str, int], None] = {}
        self._plant()

    def _plant(self) -> None:
        self.trees, self._roots = Trees(self.tokens.roster.rules), Memo(self._grow)
        self.size = 0
        """How many leaves it has."""
        self._ways: list[tuple[int, tuple[int, ...], int]] = []
        """For a node, of the leaf that it was grown with: the key of its root, its answers and its number."""
        self.reached, self.ends = Column(bool), Column(width=(5,))
        """For a leaf: the actor's new token and the target's, or -1; its chores; its result; and what it said."""
        self._said = Numbered(Said())

    def forget(self) -> None:
        """The trees grow back alike, so no fight goes any differently."""
        self._notes = self.take_notes()
        self._plant()

    def take_notes(self) -> dict[tuple[str, int], None]:
        """Those of the paths that any lane has taken since the last time, each with the number of its kind."""
        notes, self._notes = self._notes, {}
        draws: dict[int, dict[Draw, None]] = {}
        for number in np.unique(self.ends.array[self.reached.array.nonzero()[0], _SAID]).tolist():
            notes |= dict.fromkeys(self._said[number].notes)
            for draw, kind in self._said[number].draws:
                draws.setdefault(kind, {})[draw] = None
        self.reached.array[:] = False
        blows = {kind: [draw.blow for draw in own if draw.blow] for kind, own in draws.items()}
        return notes | {(note, kind): None for kind, own in blows.items() for note in notes_on(own)}

    def add(self, rule: Rule) -> int:
        if len(self._rules) >> _RULE_BITS:
            raise LimitError("These combatants have too many different actions.")
        self._rules.append(rule)
        return len(self._rules) - 1

    def roots(self, rules: Array | int, own: Array, other: Array, actor: Array, victim: Array) -> Array:
        """The first node of each rule, for the tokens and the numbers of an actor and its target."""
        return self._roots((((rules << BITS | own) << BITS | other) << 8 | actor) << 8 | victim)

    def children(self, nodes: Array, answers: Array | int) -> Array:
        table = self.trees.nodes
        edges: Array = table.first_edge[nodes]
        edges += answers
        children: Array = table.edges.array[edges]
        if children.item(children.argmin()) < 0:
            missing = (children < 0).nonzero()[0]
            edges = edges[missing]
            for edge, node in dict(zip(edges.tolist(), nodes[missing].tolist(), strict=True)).items():
                key, path, leaf = self._ways[node]
                given = path[: node - leaf]  # The nodes of one path are numbered in a row.
                self._grow(key, (*given, edge - table.first_edge.item(node)), edge)
            children[missing] = table.edges.array[edges]
        return children

    def path(self, leaf: int) -> tuple[int, ...]:
        """The answers that lead to it."""
        return self._ways[leaf][1]

    def story(self, leaf: int) -> tuple[Root, list[Told]]:
        """What happens on the way to a leaf."""
        key, path, _ = self._ways[leaf]
        scene = Rehearsal(self.trees, self.tokens.counter, root := self._root(key), path)
        root.rule(scene)
        return root, scene.story

    def _root(self, key: int) -> Root:
        actor, victim, entries = (key >> 8) & 255, key & 255, self.tokens.entries
        root = Root(self._rules[key >> (2 * BITS + 16)], actor, victim, {}, {})
        root.kinds[actor], root.statuses[actor] = entries[(key >> (BITS + 16)) & TOKEN]
        if victim:
            root.kinds[victim], root.statuses[victim] = entries[(key >> 16) & TOKEN]
        return root

    def _grow(self, key: int, given: tuple[int, ...] = (), edge: int = -1) -> int:
        """Follow these answers, add the rest of one path, and return its first new node."""
        scene = Rehearsal(self.trees, self.tokens.counter, root := self._root(key), given, edge)
        try:
            result = root.rule(scene)
        except HitmathError as error:
            names = " against ".join(kind.name for kind in root.kinds.values())
            raise type(error)(f"{names}: {error.message}") from None
        scene.finish()
        leaf, count = scene.nodes[-1], len(scene.nodes)
        self._ways += [(key, tuple(scene.path), leaf)] * count
        self.size += 1
        self.ends.reserve(count)
        self.reached.reserve(count)
        own = self._end_of(root, scene, root.actor)
        other = self._end_of(root, scene, root.victim) if len(root.kinds) > 1 else -1
        self.ends.array[leaf] = own, other, self.chores.number(scene.chores), result or 0, self._said.number(scene.said)
        return scene.nodes[0]

    def _end_of(self, root: Root, scene: Rehearsal, who: int) -> int:
        status = scene.statuses[who]
        return -1 if status == root.statuses[who] else self.tokens.of(root.kinds[who], status)

    def results(self, leaves: Array) -> Array:
        results: Array = self.ends.array[:, _RESULT][leaves]
        return results
