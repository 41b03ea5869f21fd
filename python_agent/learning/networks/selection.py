"""The part of a batch of programs that the designer must compute. It follows from the observations alone.

Padding needs nothing. At most steps only one or two words may touch a cell, and a strength comes only last.
"""

import torch
from torch import Tensor

from python_agent.learning.networks.batch import Batch
from python_agent.learning.networks.transformer import Packing


class Selection:
    """A query is a step's vector for one plane: a cell word, passing over a cell, or stopping on one.

    Queries are in the order of their planes. Steps count among the real ones.
    """

    def __init__(self, batch: Batch, words: int, cell_words: int, runs: slice, strengths: slice) -> None:
        numbers = torch.arange(len(batch.places), device=batch.places.device)
        self.packing = Packing(batch.places, torch.zeros_like(batch.actions).put_(batch.places, numbers))
        self.pictures, self.picture_of = _distinct_pictures(batch.obs["picture"], batch.obs["has_picture"])

        mask = batch.real(batch.obs["action_mask"])
        self.legal_words = mask[:, :words].bool()
        self.road_steps, self.last_steps = (
            mask[:, part].amax(1).nonzero()[:, 0] for part in (runs, strengths)
        )
        by_word = mask[:, words:].unflatten(1, (cell_words, -1))
        self.planes, self.placing_steps = by_word.amax(-1).T.nonzero().unbind(1)
        self.legal_cells = by_word[self.placing_steps, self.planes].bool()

        self.steps = torch.cat([self.placing_steps, self.road_steps, self.road_steps])
        self.counts = [*self.planes.bincount(minlength=cell_words).tolist(), *[len(self.road_steps)] * 2]
        hints = batch.real(batch.obs["hints"])
        self.most_hint, self.hints = int(hints.max()), hints.index_select(0, self.steps).long()

        episodes = batch.places[self.steps] // batch.actions.shape[1]
        counts = episodes.bincount(minlength=len(batch.actions))
        ranks = episodes.argsort(stable=True).argsort() - (counts.cumsum(0) - counts)[episodes]
        # Where each query stands when every episode's are padded to the longest.
        self.longest = int(counts.max())
        self.places = episodes * self.longest + ranks


def _distinct_pictures(pictures: Tensor, has_picture: Tensor) -> tuple[Tensor, Tensor]:
    """Briefs with no picture share one reading: the episodes to read, and each episode's among them."""
    own = torch.arange(len(pictures), device=pictures.device)
    is_blank = (has_picture == 0) & (pictures.flatten(1).amax(1) == 0)
    distinct, copies = torch.where(is_blank, is_blank.int().argmax(), own).unique(return_inverse=True)
    return distinct, copies
