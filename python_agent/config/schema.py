"""Every setting, with its default, its range and what it does."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from python_agent.config.aids import Aids
from python_agent.config.art import Art
from python_agent.config.section import Section, Share, Weight

Tolerance = Annotated[float, Field(ge=0.01, le=1)]
Side = Annotated[int, Field(ge=7, le=32)]
PartWeight = Literal["gameplay_weight", "visual_quality_weight", "code_quality_weight", "performance_weight"]
Trait = Literal[
    "winding",
    "long_road",
    "many_roads",
    "slots",
    "resources",
    "water",
    "trees",
    "rocks",
    "hills",
    "many_waves",
]


class Training(Section):
    max_episodes: int = Field(
        default=16000, ge=1, description="Levels to learn from, the warm start's included."
    )
    max_steps_per_episode: int = Field(
        default=1000,
        ge=20,
        description="Steps after which a program, or a Gymnasium episode, is cut off.",
    )
    batch_size: int = Field(default=32, ge=1, description="Episodes in one gradient step.")
    learning_rate: float = Field(
        default=3e-4, gt=0, le=1, description="PPO's first step size; it falls to a tenth."
    )
    gamma: float = Field(default=1.0, gt=0, le=1, description="Discount for each statement.")
    num_parallel_envs: int = Field(default=128, ge=1, le=1024, description="Programs written side by side.")
    use_vectorized_env: bool = Field(default=True, description="False writes one program at a time.")
    use_mixed_precision: bool = Field(default=True, description="Learn in bfloat16 where the device is CUDA.")
    use_gradient_checkpointing: bool = Field(
        default=False, description="Recompute activations to save memory."
    )
    gradient_clipping: float = Field(default=1.0, gt=0, description="Largest gradient norm.")
    checkpoint_frequency: int = Field(default=1000, ge=1, description="Episodes between checkpoints.")
    auto_resume: bool = Field(
        default=True, description="Resume `--run`, or else the latest stopped run with the same settings."
    )
    checkpoint_dir: str = Field(
        default="checkpoints", min_length=1, description="Where checkpoints go, relative to the run folder."
    )
    seed: int = Field(
        default=0, ge=0, lt=2**31, description="The same seed and settings give the same weights."
    )
    device: Literal["auto", "cpu", "cuda"] = Field(
        default="auto",
        description="Where to learn and score. `generate` uses a GPU only with `cuda` and version 1.",
    )
    threads: int | None = Field(
        default=None, ge=1, description="The learner's CPU threads; unset, one a core, and half that in PPO."
    )
    use_torch_compile: bool = Field(
        default=False, description="Compile the transformer; `towerforge bench learner` shows if it pays."
    )
    use_cuda_graphs: bool = Field(
        default=False, description="On a GPU, write maps by CUDA graphs; `bench learner` shows if it pays."
    )
    start_from: str | None = Field(default=None, description="An ONNX policy whose weights to fine-tune.")


class WarmStart(Section):
    share: Share = Field(default=0.5, description="The share of `max_episodes` spent on scripted drafts.")
    epochs: int = Field(default=8, ge=1, description="Passes over the drafts.")
    learning_rate: float = Field(default=3e-3, gt=0, le=1, description="Peak step size.")


class Ppo(Section):
    rollout_episodes: int = Field(default=256, ge=1, description="Episodes collected for each update.")
    epochs: int = Field(default=2, ge=1, description="Passes over each rollout.")
    clip_range: float = Field(default=0.2, gt=0, lt=1, description="How far a probability ratio may pay.")
    gae_lambda: Share = Field(default=0.95, description="Generalised advantage estimation's lambda.")
    value_weight: Weight = Field(default=0.5, description="Weight of the value loss.")
    entropy_weight: Weight = Field(default=0.003, description="Weight of the entropy bonus.")
    anchor_weight: Weight = Field(
        default=0.05, description="How firmly a designer is held to its warm start, in all but the strength."
    )
    hindsight_weight: Weight = Field(
        default=1.0, description="Weight of the pull towards the sizes that would have met the brief."
    )


class Model(Section):
    version: int | None = Field(
        default=None,
        ge=1,
        le=2,
        description="The designer's; unset, `start_from`'s, or 1 with panel 1, a reviser or an aid, or 2.",
    )
    width: int = Field(default=64, ge=8, le=1024, description="Size of a token's vector.")
    layers: int = Field(default=2, ge=1, le=24, description="Transformer blocks.")
    heads: int = Field(default=4, ge=1, description="Attention heads; they divide `width`.")
    cell_width: int = Field(default=32, ge=4, le=512, description="Size of a map cell's vector.")

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError(f"width ({self.width}) must be a multiple of heads ({self.heads})")
        return self


class Waves(Section):
    lesson_share: Share = Field(
        default=0.2, description="The share of the warm start's drafts on which the script shows its waves."
    )
    passes: int = Field(default=2, ge=1, description="Passes over those lessons in each epoch.")
    other_rules: Share | None = Field(
        default=None,
        description="The share of levels under `keep` or random rules; unset, 0.7, or 0 if rules are named.",
    )
    most: int = Field(default=14, ge=5, le=50, description="The most waves of a training level.")
    learning_rate: float = Field(default=2e-4, gt=0, le=1, description="PPO's first step size for waves.")
    policy_weight: Weight = Field(default=1.0, description="Weight of PPO's own loss, for waves and maps.")
    search_cost: Weight = Field(
        default=0.1, description="What it costs to play all of a level's waves once more while writing it."
    )


class Defender(Section):
    lessons: int = Field(
        default=600, ge=0, description="Of `max_episodes`, the levels on which it first imitates `expert`."
    )
    games_per_level: int = Field(
        default=8, ge=1, description="Games on each level of a PPO round; each is the others' baseline."
    )
    replay_share: Share = Field(
        default=0.5, description="The share of levels played again, failed ones more often."
    )
    random_rules: Share = Field(
        default=0.8, description="The share of its levels that are under random rules."
    )
    validation_levels: int = Field(default=200, ge=1, description="Levels that show progress during a run.")
    width: int = Field(default=32, ge=16, le=1024, multiple_of=16, description="Size of a token's vector.")
    layers: int = Field(default=2, ge=1, le=24, description="Transformer blocks.")


class Environment(Section):
    grid_size: tuple[Side, Side] = Field(default=(10, 10), description="Width and height of training levels.")
    max_towers: int | None = Field(
        default=None, ge=1, le=4096, description="Towers standing at once; unset, as the rules say (20)."
    )
    max_enemies: int | None = Field(
        default=None, ge=1, le=1000, description="Enemies on the map at once; unset, as the rules say (50)."
    )
    enemy_spawn_rate: float | None = Field(
        default=None, ge=0.01, le=1, description="Enemies a tick; unset, as the rules say (0.1)."
    )
    tower_types: tuple[str, ...] | None = Field(
        default=None,
        min_length=1,
        description="The towers that may be built; unset, all that the rules have.",
    )
    rules: str | None = Field(
        default=None, description="`classic`, `keep` or a rules file; unset, `classic`."
    )
    panel: int = Field(default=2, ge=1, le=2, description="The panel of players that measures difficulty.")
    panel_games: int = Field(
        default=10,
        ge=5,
        le=30,
        multiple_of=5,
        description="Panel games for a training level; six times as many for version 2.",
    )
    factory: str | None = Field(
        default=None, description="`FILE.py:NAME` of what makes your own environment, to train on instead."
    )


class Curriculum(Section):
    enabled: bool = Field(
        default=False,
        description="Train on many sizes, up to three roads, resource counts and kept parts.",
    )
    first_side: Side = Field(default=12, description="The longest side of a map as PPO begins.")
    last_side: Side = Field(default=20, description="The longest side of a map in the end.")
    growth: float = Field(
        default=0.5, gt=0, le=1, description="The share of PPO over which briefs get harder."
    )
    tolerance: tuple[Tolerance, Tolerance] = Field(
        default=(0.15, 0.08),
        description="The difficulty error that halves its reward: first, and in the end.",
    )
    scaffold_share: Share = Field(default=0.15, description="The share of briefs that keep parts of a level.")

    @model_validator(mode="after")
    def _sides_grow(self) -> Self:
        if self.first_side > self.last_side:
            raise ValueError(f"first_side ({self.first_side}) is above last_side ({self.last_side})")
        return self


class Revision(Section):
    episodes: int = Field(
        default=0, ge=0, description="Misses on which a reviser is trained after PPO; with 0 there is none."
    )
    learning_rate: float = Field(default=3e-3, gt=0, le=1, description="Its first step size.")


class Targets(Section):
    folder: str | None = Field(
        default=None, description="PNG, JPEG and `.level` files to use instead of rendered drafts."
    )
    picture_share: Share = Field(default=0.5, description="The share of training briefs that have a picture.")
    sketch_share: Share = Field(
        default=0.35, description="The share of those pictures that are sketches of a draft."
    )


class Engine(Section):
    playtester_timeout: float = Field(
        default=30,
        gt=0,
        le=86400,
        description="Seconds that a `--playtester` has for one game, its start included.",
    )
    workers: int | None = Field(
        default=None, ge=1, le=256, description="Most Godot processes that play; unset, one a core to 16."
    )
    min_workers: int = Field(default=1, ge=1, le=256, description="Those that are kept even when idle.")
    idle_seconds: float = Field(
        default=60.0, ge=0, description="A further process that plays or draws ends when idle this long."
    )
    timeout: float = Field(default=60.0, gt=0, description="Seconds before a silent engine is restarted.")

    @model_validator(mode="after")
    def _bounds_are_in_order(self) -> Self:
        if self.workers is not None and self.min_workers > self.workers:
            raise ValueError(f"min_workers ({self.min_workers}) is above workers ({self.workers})")
        return self


class Pipeline(Section):
    mode: Literal["repeatable", "eager", "serial"] = Field(
        default="repeatable",
        description="How PPO's phases overlap. With `eager`, a seed does not repeat a run.",
    )
    rank_timeout: float = Field(
        default=1800.0, gt=0, description="Seconds that a `torchrun` rank waits for the others."
    )


class Render(Section):
    width: int = Field(default=1024, ge=64, le=4096, description="Width of pictures for people.")
    height: int = Field(default=768, ge=64, le=4096, description="Height of pictures for people.")
    use_headless_gpu: bool = Field(
        default=False, description="Draw with a GPU, on your display or a headless compositor, if one has it."
    )
    enable_context_pool: bool = Field(
        default=True, description="Keep drawing processes alive between batches."
    )
    pool_size: int = Field(default=2, ge=1, le=64, description="Most Godot processes that draw at once.")
    render_timeout: float = Field(
        default=30.0, gt=0, description="Seconds before a silent renderer is restarted."
    )
    enable_mock_renderer: bool = Field(
        default=False, description="Score some PPO batches on cheap proxy renders."
    )
    mock_render_probability: Share = Field(default=0.5, description="The share of batches drawn as proxies.")
    mock_render_until: Share = Field(default=1.0, description="The share of PPO after which none are.")
    cache_size: int = Field(default=1024, ge=0, description="Scored frames that are kept, by program.")


class Scoring(Section):
    size: int = Field(
        default=64, ge=64, le=256, multiple_of=2, description="Side of scored frames, in pixels."
    )
    backend: Literal["lpips", "torchmetrics"] = Field(
        default="lpips", description="Whose LPIPS layers to load."
    )
    network: Literal["auto", "alex", "resnet18"] = Field(
        default="auto", description="The perceptual network; `auto` is AlexNet if its weights can be had."
    )
    weights: str | None = Field(default=None, description="A file of AlexNet weights.")
    cache_size: int = Field(default=512, ge=0, description="Targets whose features are kept.")
    mixed_precision: bool = Field(
        default=False, description="Run the network in float16 on a GPU, and in bfloat16 on a CPU."
    )
    normalize: bool = Field(default=True, description="Give the network -1 to 1, as it was trained on.")
    input_range: tuple[float, float] = Field(
        default=(0.0, 1.0), description="Black and white as the network gets them when `normalize` is off."
    )


class Reward(Section):
    gameplay_weight: Weight = Field(default=0.6, description="Winnable, a real game, on brief, no spike.")
    visual_quality_weight: Weight = Field(default=0.25, description="Likeness to the brief's picture.")
    code_quality_weight: Weight = Field(default=0.1, description="A concise program, like the target's.")
    performance_weight: Weight = Field(default=0.05, description="Staying within the budgets.")
    ssim_weight: Weight = Field(default=0.5, description="SSIM, within the visual part.")
    lpips_weight: Weight = Field(default=0.5, description="1 - perceptual distance, within the visual part.")
    road_overlap_weight: Weight = Field(
        default=1.0, description="Overlap with the picture's road, where known."
    )
    triangle_budget: int = Field(default=145, ge=1, description="Triangles for each cell of the map.")
    model_triangle_budget: int = Field(
        default=800, ge=1, description="Triangles of a pack's models and skins, for each cell of the map."
    )
    draw_call_budget: int = Field(
        default=50, ge=1, description="Draw calls for each 100 cells, or a smaller map."
    )
    partial_credit: Weight = Field(default=0.1, description="Credit for progress while a program is written.")
    road_credit: Weight = Field(
        default=0.3, description="Taken as the road is written, where it leaves the brief or its picture."
    )
    enable_diversity_bonus: bool = Field(default=True, description="Pay for roads unlike recent ones.")
    diversity_weight: Weight = Field(default=0.1, description="The most that the diversity bonus pays.")
    diversity_threshold: Share = Field(
        default=0.6, description="Similarity to a recent level at which the repetition penalty starts."
    )
    penalty_for_repetition: float = Field(default=-0.2, le=0, description="Added for a repeated level.")
    normalize: bool = Field(
        default=True, description="Scale rewards by the running mean and spread of returns."
    )
    own_terms: tuple[str, ...] = Field(
        default=(), description="Your own terms, each `FILE.py:FUNCTION`; their values are added."
    )
    taste: dict[Trait, float] = Field(
        default_factory=dict,
        description="What each trait, from 0 to 1, adds; `towerforge rate --fit` finds it.",
    )
    schedule: dict[PartWeight, tuple[tuple[Share, Weight], ...]] = Field(
        default_factory=dict,
        description="For a part's weight, `[progress, weight]` points that it follows through PPO.",
    )

    @model_validator(mode="after")
    def _weights_are_usable(self) -> Self:
        parts = self.gameplay_weight + self.visual_quality_weight
        if not parts + self.code_quality_weight + self.performance_weight:
            raise ValueError("the gameplay, visual, code and performance weights are all zero")
        if self.visual_quality_weight and not self.ssim_weight + self.lpips_weight:
            raise ValueError("visual_quality_weight needs ssim_weight or lpips_weight above zero")
        for name, points in self.schedule.items():
            if any(earlier[0] >= later[0] for earlier, later in pairwise(points)):
                raise ValueError(f"the progress values of schedule.{name} must rise")
        return self


class Evaluation(Section):
    briefs: int = Field(default=200, ge=2, le=200, description="Held-out briefs, or levels, that are tried.")
    validation_briefs: int = Field(
        default=64, ge=2, le=1000, description="Unseen briefs that are tried at each of PPO's snapshots."
    )
    final_levels: int = Field(default=8, ge=1, le=200, description="Levels that the run leaves in `levels/`.")


class Logging(Section):
    log_dir: str = Field(
        default="runs", min_length=1, description="Where new run folders go without `--run`."
    )
    wandb_project: str | None = Field(default=None, description="Also log to this Weights & Biases project.")
    snapshots: int = Field(
        default=8, ge=1, le=100, description="Result grids drawn, or defender validations, in each stage."
    )


class Alerts(Section):
    webhook: str | None = Field(
        default=None,
        pattern="^https?://[^/]",
        description="An address that is sent each alert, as a JSON POST.",
    )
    stall_rounds: int = Field(
        default=20,
        ge=1,
        description="A stall: the return of a poor policy has not risen in so many PPO rounds.",
    )
    collapse_share: Share = Field(
        default=0.25, description="Collapse: a smaller share than this of a round's free roads is distinct."
    )
    restarts: int = Field(
        default=5, ge=1, le=10000, description="So many engine restarts in ten minutes are an alert."
    )


class Settings(Section):
    version: Literal[1] = Field(default=1, description="The version of this format.")
    training: Training = Training()
    warm_start: WarmStart = WarmStart()
    ppo: Ppo = Ppo()
    model: Model = Model()
    waves: Waves = Waves()
    defender: Defender = Defender()
    environment: Environment = Environment()
    curriculum: Curriculum = Curriculum()
    revision: Revision = Revision()
    aids: Aids = Aids()
    targets: Targets = Targets()
    art: Art = Art()
    engine: Engine = Engine()
    pipeline: Pipeline = Pipeline()
    render: Render = Render()
    scoring: Scoring = Scoring()
    reward: Reward = Reward()
    evaluation: Evaluation = Evaluation()
    logging: Logging = Logging()
    alerts: Alerts = Alerts()
