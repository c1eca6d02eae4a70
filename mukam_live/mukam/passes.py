"""One pass of MuKAM: S1's candidates, S2's likelihoods and votes, and the Gauss-Newton fit."""

from mukam_live.arrays import Array, Pixels
from mukam_live.mukam.appearance import Appearance, Assessor, Proposer
from mukam_live.mukam.view import View
from mukam_live.mukam.voter import Ballot
from mukam_live.shape.gauss_newton import gauss_newton_step
from mukam_live.shape.pdm import ShapeModel


class Pass:
    """Its stages, in order, are `look`, `propose`, `assess`, `vote` and `fit`. It keeps what the last run saw."""

    def __init__(self, shape: ShapeModel, appearance: Appearance) -> None:
        self.view = View(shape)
        self.s1, self.s2 = Proposer(appearance.filters), Assessor(appearance, shape.mean)

    def run(self, ballot: Ballot, pixels: Pixels, parameters: Array) -> Array:
        """The fitted parameters, from those of a start."""
        self.view.look(pixels, parameters)
        self.propose(ballot)
        self.assess()
        self.vote(ballot)
        return self.fit(ballot, parameters)

    def propose(self, ballot: Ballot) -> None:
        self.s1.propose(self.view, ballot.voter.reach)

    def assess(self) -> None:
        self.s2.assess(self.view, self.s1.candidates, self.s1.counts)

    def vote(self, ballot: Ballot) -> None:
        ballot.vote(self.s2.pool(self.s1.candidates, self.s1.counts))

    def fit(self, ballot: Ballot, parameters: Array) -> Array:
        fitted = parameters.copy()
        gauss_newton_step(self.view.model, fitted, self.view.outside(ballot.targets), ballot.weights)
        return fitted
