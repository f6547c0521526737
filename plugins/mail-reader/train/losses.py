"""What a model is punished for, with its first and second derivatives by each row's score."""

from typing import Protocol

import numpy as np
from scipy.special import expit

from formats import Floats, Ints


class Loss(Protocol):
    def __call__(self, scores: Floats) -> tuple[float, Floats, Floats]: ...


def yes_or_no(gains: Floats, weights: Floats) -> Loss:
    """Log loss."""

    def loss(scores: Floats) -> tuple[float, Floats, Floats]:
        chances = expit(scores)
        value = weights @ (np.logaddexp(0, scores) - gains * scores)
        return float(value), weights * (chances - gains), weights * chances * (1 - chances)

    return loss


def choice(gains: Floats, weights: Floats, options: Ints) -> Loss:
    """Minus the log of the expected gain: any good option will do, and the best does most."""
    starts = np.cumsum(options) - options
    row_weights = np.repeat(weights, options)
    gains = gains / np.repeat(np.maximum.reduceat(gains, starts), options)

    def loss(scores: Floats) -> tuple[float, Floats, Floats]:
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), options))
        chances = odds / np.repeat(np.add.reduceat(odds, starts), options)
        expected = np.add.reduceat(chances * gains, starts) + 1e-12
        slope = chances - chances * gains / np.repeat(expected, options)
        return float(-weights @ np.log(expected)), row_weights * slope, row_weights * chances * (1 - chances)

    return loss
