"""The transformer that both policies are built on."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

# Far enough below any real logit to be never sampled, yet finite in every precision.
ILLEGAL = -1e4


def perceptron(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


class Packing(NamedTuple):
    """Causal sequences whose tokens lie end to end, [tokens, width], so that only attention sees padding."""

    places: Tensor  # [tokens], among all B * T.
    sources: Tensor  # [B, T], among the tokens. Padding repeats any of them.


class Block(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.before_attention = nn.LayerNorm(width)
        self.project = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)
        self.before_mix = nn.LayerNorm(width)
        self.mix = perceptron(width, 2 * width, width)

    def forward(
        self,
        tokens: Tensor,
        causal: bool,
        visible: Tensor | None = None,
        past: Tensor | None = None,
        packing: Packing | None = None,
    ) -> tuple[Tensor, Tensor]:
        """The new tokens, and the keys and values of `past` and these: [B, T, 2 * width]."""
        width = tokens.shape[-1]
        projected = self.project(self.before_attention(tokens))
        if packing is not None:
            projected = projected.index_select(0, packing.sources.flatten()).unflatten(
                0, packing.sources.shape
            )
        queries, memory = projected.split([width, 2 * width], dim=-1)
        if past is not None:
            memory = torch.cat([past, memory], dim=1)
        query, key, value = (
            part.unflatten(-1, (self.heads, -1)).transpose(1, 2)  # [B, heads, T, width / heads]
            for part in (queries, *memory.split(width, dim=-1))
        )
        attended = F.scaled_dot_product_attention(query, key, value, attn_mask=visible, is_causal=causal)
        attended = attended.transpose(1, 2).flatten(2)
        if packing is not None:
            attended = attended.flatten(0, 1).index_select(0, packing.places)
        tokens = tokens + self.merge(attended)
        return tokens + self.mix(self.before_mix(tokens)), memory


class Transformer(nn.Module):
    def __init__(self, width: int, layers: int, heads: int) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(Block(width, heads) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.recomputes = False

    def forward(
        self,
        tokens: Tensor,
        causal: bool = False,
        present: Tensor | None = None,
        packing: Packing | None = None,
    ) -> Tensor:
        """Whole sequences, [B, T, width]. `present`, [B, T], is a mask or each token's log-weight."""
        visible = None if present is None else present[:, None, None, :]
        for block in self.blocks:
            if self.recomputes and torch.is_grad_enabled():
                tokens, _ = checkpoint(block, tokens, causal, visible, None, packing, use_reentrant=False)
            else:
                tokens, _ = block(tokens, causal, visible, None, packing)
        return self.norm(tokens)

    def extend(self, token: Tensor, past: Tensor, visible: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """One more token, [B, 1, width], after those whose keys and values are [layers, B, T, 2 * width]."""
        memories = []
        for layer, block in enumerate(self.blocks):
            token, memory = block(token, False, visible, past[layer])
            memories.append(memory)
        return self.norm(token), torch.stack(memories)
