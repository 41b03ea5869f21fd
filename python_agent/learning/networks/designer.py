"""The designer: a causal decoder over a program's statements, whose heads point at map cells.

No weight depends on the map's size. A cell action is scored from that cell's features, and a run
of road from the features of every cell that it would pave.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import ClassVar

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from python_agent.config.schema import Model
from python_agent.engine.bridge.wire import Message
from python_agent.learning.episode import Arrays, Episode
from python_agent.learning.networks.batch import Batch, Evaluation
from python_agent.learning.networks.exporting import PolicyNetwork, export_onnx
from python_agent.learning.networks.selection import Selection
from python_agent.learning.networks.transformer import ILLEGAL, Transformer, perceptron
from python_agent.learning.policies.writing import Step
from python_agent.levels.brief import CELL_PIXELS

HEADINGS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
HINT_FEATURES = 9
STEP_INPUTS = ("state", "cursor", "previous", "hints", "action_mask")


class PictureReader(nn.Module):
    """A vector for each cell, from its pixels, its neighbours' and its place on the map."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.patch = perceptron(4 * CELL_PIXELS**2 + 8, 2 * width, width)
        self.surroundings = nn.Linear(width, width)
        self.convolutions = nn.ModuleList(nn.Conv2d(width, width, 3, padding=1) for _ in range(3))
        self.norm = nn.LayerNorm(width)

    def forward(self, picture: Tensor, has_picture: Tensor) -> Tensor:
        batch, rows, _, columns, _, _ = picture.shape
        pixels = picture.permute(0, 1, 3, 2, 4, 5).flatten(3, 4).float() / 255  # [B, H, W, 16, 3]
        mean = pixels.mean(dim=(1, 2, 3), keepdim=True)
        # How far a pixel stands out, against the one that stands out most, shows a line in any colours.
        ink = (pixels - mean).abs().sum(dim=-1)
        ink = 3 * ink / (ink.amax(dim=(1, 2, 3), keepdim=True) + 0.05)
        y = torch.arange(rows, device=picture.device)[:, None] / (rows - 1) * 2 - 1
        x = torch.arange(columns, device=picture.device)[None, :] / (columns - 1) * 2 - 1
        place = torch.stack(torch.broadcast_tensors(x, y, x**4, y**4), dim=-1)  # [H, W, 4]
        whole = torch.cat([mean.flatten(1) * 2 - 1, has_picture[:, None]], dim=1)[:, None, None]
        shape = (batch, rows, columns, -1)
        cells = self.patch(
            torch.cat([(pixels - mean).flatten(3) * 3, ink, place.expand(shape), whole.expand(shape)], -1)
        )
        cells = (cells + self.surroundings(cells.mean(dim=(1, 2), keepdim=True))).permute(0, 3, 1, 2)
        for convolution in self.convolutions:
            cells = cells + convolution(F.relu(cells))
        return self.norm(cells.permute(0, 2, 3, 1))  # [B, H, W, width]


class DesignerNetwork(PolicyNetwork):
    OUTPUTS = ("probabilities", "value", "present")
    FREE_AXES: ClassVar = {
        "picture": {1: "rows", 3: "columns"},
        "hints": {2: "cells"},
        "action_mask": {1: "actions"},
        "past": {1: "batch", 2: "written"},
    }
    run_offsets: Tensor
    strength_steps: Tensor

    def __init__(self, vocabulary: Message, model: Model) -> None:
        super().__init__()
        words = vocabulary["words"]
        runs = [word for word in words if word[0] == "go"]
        strengths = [word for word in words if word[0] == "strength"]
        self.words, self.cell_words = len(words), len(vocabulary["cell_words"])
        self.runs, self.strengths = (
            slice(words.index(of[0]), words.index(of[-1]) + 1) for of in (runs, strengths)
        )
        offsets = torch.tensor([[step * length for step in HEADINGS[heading]] for _, heading, length in runs])
        self.register_buffer("run_offsets", offsets.view(len(HEADINGS), -1, 2), persistent=False)
        self.register_buffer("strength_steps", torch.linspace(-3, 3, len(strengths)), persistent=False)

        width, cell_width, state_size = model.width, model.cell_width, vocabulary["state_size"]
        self.reader = PictureReader(cell_width)
        self.embed_word = nn.Embedding(self.words + self.cell_words + 1, width)
        nn.init.normal_(self.embed_word.weight, std=0.3)
        self.embed_state = perceptron(state_size, 2 * width, width)
        self.embed_cell = nn.Linear(cell_width, width)
        self.embed_picture = nn.Linear(cell_width, width)
        self.transformer = Transformer(width, model.layers, model.heads)
        self.word_head = nn.Linear(width, self.words)
        # One query for each cell word, then one for passing over a cell and one for stopping on it.
        self.cell_head = nn.Linear(width, (self.cell_words + 2) * (cell_width + HINT_FEATURES))
        self.strength_head = perceptron(width + state_size, 2 * width, 2)
        self.value_head = perceptron(width + state_size, 2 * width, 1)
        # With these at zero, an untrained designer picks among legal statements almost evenly.
        for head in (self.word_head, self.cell_head):
            nn.init.zeros_(head.weight)
            nn.init.zeros_(head.bias)

    def forward(self, obs: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        """Masked logits [B, T, actions] and values [B, T] for whole programs, in one pass."""
        cells = self.reader(obs["picture"], obs["has_picture"])
        return self._decide(cells, obs, self.transformer(self._tokens(cells, obs), causal=True))

    def evaluate(self, batch: Batch) -> Evaluation:
        """What `forward` gives, from only those scores that a legal action needs."""
        obs = batch.obs
        if "selection" not in batch.memo:
            batch.memo["selection"] = Selection(batch, self.words, self.cell_words, self.runs, self.strengths)
        chosen = batch.memo["selection"]
        cells = self.reader(obs["picture"][chosen.pictures], obs["has_picture"][chosen.pictures])
        cells, state = cells.index_select(0, chosen.picture_of), batch.real(obs["state"])
        hidden = self.transformer(self._tokens(cells, obs, batch.real), True, packing=chosen.packing)
        roads, lasts = chosen.road_steps, chosen.last_steps
        scores = self._chosen_scores(cells, hidden, chosen)
        placing, passing, stopping = scores.split([len(chosen.planes), len(roads), len(roads)])
        runs = self._run_scores(cells, batch.real(obs["cursor"])[roads], passing, stopping)
        strengths = self._strength_scores(hidden[lasts], state[lasts])
        runs, strengths = (
            part.new_zeros(len(hidden), part.shape[1]).index_copy_(0, steps, part)
            for part, steps in ((runs, roads), (strengths, lasts))
        )
        words = torch.where(chosen.legal_words, self._word_logits(hidden, runs, strengths), ILLEGAL)
        placing = torch.where(chosen.legal_cells, placing, ILLEGAL)
        values = self._values(hidden, state)
        return self._by_word_then_cell(words, placing, chosen, batch.real(batch.actions), values)

    def step(
        self, cells: Tensor, obs: Mapping[str, Tensor], past: Tensor, visible: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Probabilities [B, actions], values [B] and the longer key-value cache, for one more statement."""
        obs = {name: rows[:, None] for name, rows in obs.items()}
        hidden, past = self.transformer.extend(self._tokens(cells, obs), past, visible)
        logits, values = self._decide(cells, obs, hidden)
        return logits[:, 0].softmax(-1), values[:, 0], past

    def act(self, obs: Mapping[str, Tensor]) -> tuple[Tensor, ...]:
        cells = self.reader(obs["picture"], obs["has_picture"])
        return self.step(cells, {name: obs[name] for name in STEP_INPUTS}, obs["past"])

    def export(self, example: Episode, metadata: Mapping[str, str], path: Path) -> None:
        """`example` is any episode of a designer."""
        layers, _, _, width = self.empty_past(1).shape
        first = {name: example.steps[name][0] for name in STEP_INPUTS}
        past = np.zeros((layers, 3, width), np.float32)
        export_onnx(self, example.context | first | {"past": past}, metadata, path)

    def empty_past(self, batch: int) -> Tensor:
        weight = self.word_head.weight
        return weight.new_zeros(len(self.transformer.blocks), batch, 0, 2 * weight.shape[1])

    @torch.inference_mode()
    def begin(self, context: Arrays) -> Step:
        """Start writing a batch; this makes the network a `Designer`."""
        cells = self.reader(**self.tensors(context))
        past = self.empty_past(len(cells))

        @torch.inference_mode()
        def step(kept: np.ndarray, obs: Arrays) -> tuple[np.ndarray, np.ndarray]:
            nonlocal cells, past
            if len(kept) < len(cells):
                cells, past = cells[kept], past[:, kept]
            probabilities, values, past = self.step(cells, self.tensors(obs), past)
            return probabilities.cpu().numpy(), values.cpu().numpy()

        return step

    def _tokens(
        self, cells: Tensor, obs: Mapping[str, Tensor], kept: Callable[[Tensor], Tensor] = lambda steps: steps
    ) -> Tensor:
        cells = cells.flatten(1, 2)  # [B, N, C]
        previous = obs["previous"].long()
        beyond = (previous - self.words).clamp(min=0)
        plane = beyond // cells.shape[1]
        on_cell = previous >= self.words
        word = torch.where(on_cell, self.words + plane, previous) + 1
        touched = torch.where(on_cell, beyond - plane * cells.shape[1], obs["cursor"].long())
        features = cells.gather(1, touched[..., None].expand(-1, -1, cells.shape[2]))
        picture = self.embed_picture(cells.mean(dim=1, keepdim=True))
        own = self.embed_word(kept(word)) + self.embed_state(kept(obs["state"]))
        return own + kept(self.embed_cell(features) + picture)

    def _decide(self, cells: Tensor, obs: Mapping[str, Tensor], hidden: Tensor) -> tuple[Tensor, Tensor]:
        cell_width = cells.shape[-1]
        queries = self.cell_head(hidden).unflatten(-1, (self.cell_words + 2, -1))  # [B, T, K, C + 9]
        scores = torch.einsum("btkc,bnc->btkn", queries[..., :cell_width] / 3, cells.flatten(1, 2))
        scores = scores + queries[..., cell_width:] @ _hint_features(obs["hints"])  # [B, T, K, N]
        placing, passing, stopping = (part.flatten(2) for part in scores.split([self.cell_words, 1, 1], 2))
        runs = self._run_scores(cells, obs["cursor"], passing, stopping)
        words = self._word_logits(hidden, runs, self._strength_scores(hidden, obs["state"]))
        logits = torch.where(obs["action_mask"].bool(), torch.cat([words, placing.float()], -1), ILLEGAL)
        return logits, self._values(hidden, obs["state"])

    def _chosen_scores(self, cells: Tensor, hidden: Tensor, chosen: Selection) -> Tensor:
        """[queries, N]."""
        count, _, _, cell_width = cells.shape
        heads = (part.chunk(len(chosen.counts)) for part in (self.cell_head.weight, self.cell_head.bias))
        queries = torch.cat(
            list(map(F.linear, hidden.index_select(0, chosen.steps).split(chosen.counts), *heads))
        )
        of_cells, of_hints = queries.split([cell_width, HINT_FEATURES], 1)
        padded = queries.new_zeros(count * chosen.longest, cell_width).index_copy_(
            0, chosen.places, of_cells / 3
        )
        scores = (padded.view(count, chosen.longest, cell_width) @ cells.flatten(1, 2).mT).flatten(0, 1)
        # Hints are small counts, so each query has a table of what every count is worth.
        counts = torch.arange(chosen.most_hint + 1, device=cells.device)
        worths = of_hints.unflatten(1, (3, 3)).mT.flatten(0, 1) @ _hint_features(counts[None])
        hinted = worths.view(len(queries), 3, len(counts)).gather(2, chosen.hints).sum(1)
        return scores.index_select(0, chosen.places).float() + hinted.float()

    def _by_word_then_cell(
        self, words: Tensor, placing: Tensor, chosen: Selection, actions: Tensor, values: Tensor
    ) -> Evaluation:
        """An action on a cell is taken apart into its word, and then its cell among those for that word."""
        steps, planes, beyond = chosen.placing_steps, chosen.planes, (actions - self.words).clamp(min=0)
        best, best_cell = placing.max(1)
        within = Evaluation.of(placing, beyond[steps] % placing.shape[1], best)
        # The log of the sum of a row's exponentials.
        total = best - within.log_probs.gather(1, best_cell[:, None])[:, 0]
        totals = words.new_full((len(words), self.cell_words), ILLEGAL).index_put((steps, planes), total)
        columns = torch.where(actions < self.words, actions, self.words + beyond // placing.shape[1])
        found = Evaluation.of(torch.cat([words, totals], 1), columns, values)
        chances = found.log_probs[steps, self.words + planes].exp()
        return found._replace(
            taken=found.taken.index_add(0, steps, within.taken * (columns[steps] == self.words + planes)),
            entropy=found.entropy.index_add(0, steps, chances * within.entropy),
        )

    def _run_scores(self, cells: Tensor, cursor: Tensor, passing: Tensor, stopping: Tensor) -> Tensor:
        _, rows, columns, _ = cells.shape
        cursor = cursor.long()[..., None, None]
        row = cursor // columns
        y = (row + self.run_offsets[..., 1]).clamp(0, rows - 1)
        x = (cursor - row * columns + self.run_offsets[..., 0]).clamp(0, columns - 1)
        reached = (y * columns + x).flatten(-2)  # [..., 4 * longest run]
        passing = passing.gather(-1, reached).unflatten(-1, self.run_offsets.shape[:2])
        return passing.cumsum(-1).flatten(-2) + stopping.gather(-1, reached)

    def _strength_scores(self, hidden: Tensor, state: Tensor) -> Tensor:
        # Strengths are steps on one scale, so a bell curve over them learns far sooner than free logits.
        centre, sharpness = self.strength_head(torch.cat([hidden, state], -1)).float().split(1, dim=-1)
        strengths = -0.5 * ((self.strength_steps - centre) * (2 * sharpness - 0.5).clamp(max=3).exp()) ** 2
        return (strengths - strengths.amax(dim=-1, keepdim=True)).clamp(min=ILLEGAL / 2)

    def _word_logits(self, hidden: Tensor, runs: Tensor, strengths: Tensor) -> Tensor:
        edges = [0, self.runs.start, self.runs.stop, self.strengths.start, self.strengths.stop, self.words]
        # One split, since each slice's gradient would be as large as the whole.
        first, of_runs, between, _, last = self.word_head(hidden).float().split(np.diff(edges).tolist(), -1)
        return torch.cat([first, of_runs + runs, between, strengths, last], -1)

    def _values(self, hidden: Tensor, state: Tensor) -> Tensor:
        # The value's gradient stays out of the trunk, where it would undo the warm start.
        return self.value_head(torch.cat([hidden.detach(), state], -1)).float()[..., 0]


def _hint_features(hints: Tensor) -> Tensor:
    """[..., 3, N] as [..., 9, N]."""
    hints = hints.float()
    return torch.cat([hints / 4, hints.log1p(), hints.clamp(max=1)], dim=-2)
