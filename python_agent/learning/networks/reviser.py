"""The reviser: a transformer over a level's verdict, its earlier edits, and its program's nodes."""

import math
from collections.abc import Mapping
from typing import ClassVar

import torch
from torch import Tensor, nn

from python_agent.engine.bridge.wire import Message
from python_agent.learning.networks.exporting import PolicyNetwork
from python_agent.learning.networks.transformer import ILLEGAL, Transformer, perceptron
from python_agent.learning.policies.edits import NODE_KINDS, Kind
from python_agent.learning.policies.revising import (
    HISTORY_SIZE,
    INPUTS,
    MOST_ROUNDS,
    NODE_EXTRAS,
    OUTPUTS,
    VERDICT_SIZE,
)

WIDTH, LAYERS, HEADS = 32, 1, 2
# The size of an amount at which the network's outputs are about 1.
USUAL_AMOUNT = 0.15
# The amount for each unit of the verdict's first two figures that learning starts from, fitted to 150 misses
# of training's briefs. From 0, a reviser settles on regrowing before it finds out what the strength can do.
FIRST_GAINS = (0.17, 0.23)
# The log-odds of leaving the nodes alone that learning starts from. Most misses need only another strength.
FIRST_RESTRAINT = 1.5


class ReviserNetwork(PolicyNetwork):
    OUTPUTS = OUTPUTS
    FREE_AXES: ClassVar = {"words": {1: "nodes"}, "nodes": {1: "nodes"}, "action_mask": {1: "actions"}}

    def __init__(self, vocabulary: Message) -> None:
        super().__init__()
        self.embed_verdict = perceptron(VERDICT_SIZE, WIDTH, WIDTH)
        self.embed_edit = nn.Linear(HISTORY_SIZE, WIDTH)
        self.ages = nn.Parameter(torch.randn(MOST_ROUNDS, WIDTH) * 0.3)
        self.embed_word = nn.Embedding(len(vocabulary["words"]) + len(vocabulary["cell_words"]), WIDTH)
        nn.init.normal_(self.embed_word.weight, std=0.3)
        self.embed_node = nn.Linear(vocabulary["state_size"] + NODE_EXTRAS, WIDTH)
        self.transformer = Transformer(WIDTH, LAYERS, HEADS)
        self.kind_head = nn.Linear(WIDTH + VERDICT_SIZE, len(Kind))
        self.node_head = nn.Linear(WIDTH, NODE_KINDS)
        self.amount_head = nn.Linear(WIDTH + VERDICT_SIZE, len(Kind))
        self.log_spread = nn.Parameter(torch.zeros(1))
        self.value_head = perceptron(WIDTH + VERDICT_SIZE, WIDTH, 1)
        for head in (self.kind_head, self.node_head, self.amount_head):
            nn.init.zeros_(head.weight)
            nn.init.zeros_(head.bias)
        for figure, gain in enumerate(FIRST_GAINS):
            nn.init.constant_(self.amount_head.weight[:, WIDTH + figure], gain / USUAL_AMOUNT)
        nn.init.constant_(self.kind_head.bias[Kind.NONE], FIRST_RESTRAINT)

    def forward(self, obs: Mapping[str, Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        """Masked logits [B, T, actions], values [B, T], and each action's log-density of `amount`."""
        logits, means, spread, values = (
            output.unflatten(0, obs["amount"].shape)
            for output in self.score(*(obs[name].flatten(0, 1) for name in INPUTS))
        )
        noise = (obs["amount"][..., None] - means) / spread[..., None]
        return logits, values, -(noise**2) / 2 - (spread[..., None] * math.sqrt(2 * math.pi)).log()

    def act(self, obs: Mapping[str, Tensor]) -> tuple[Tensor, ...]:
        logits, *others = self.score(*(obs[name] for name in INPUTS))
        return logits.softmax(-1), *others

    def score(
        self, verdict: Tensor, history: Tensor, words: Tensor, nodes: Tensor, mask: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        tokens = [
            self.embed_verdict(verdict)[:, None],
            self.embed_edit(history) + self.ages,
            self.embed_word(words) + self.embed_node(nodes),
        ]
        # In attention all nodes together weigh as much as four tokens, so they never drown the history.
        shares = 4 * nodes[..., 0] / nodes[..., 0].sum(1, keepdim=True).clamp(min=1)
        weights = torch.cat([torch.ones_like(verdict[:, :1]), history[..., 0], shares], dim=1)
        hidden = self.transformer(torch.cat(tokens, dim=1), present=weights.log().clamp(min=ILLEGAL))
        whole = torch.cat([hidden[:, 0] / 4, verdict], dim=1)

        # First a kind, then a node, so that a long program does not make its edits likelier than none.
        legal = mask[:, 1:].bool().reshape(mask.shape[0], -1, NODE_KINDS)  # [N, nodes, 3]
        kinds = self.kind_head(whole).float()
        places = torch.where(legal, self.node_head(hidden[:, 1 + MOST_ROUNDS :]).float(), ILLEGAL)
        edits = torch.where(legal, kinds[:, None, 1:] + places.log_softmax(1), ILLEGAL)
        amounts = self.amount_head(whole).float() * USUAL_AMOUNT
        return (
            torch.cat([torch.where(mask[:, :1].bool(), kinds[:, :1], ILLEGAL), edits.flatten(1)], dim=1),
            torch.cat([amounts[:, :1], amounts[:, None, 1:].expand_as(edits).flatten(1)], dim=1),
            (self.log_spread.exp() * USUAL_AMOUNT).expand(verdict.shape[0]),
            self.value_head(whole).float()[:, 0],
        )
