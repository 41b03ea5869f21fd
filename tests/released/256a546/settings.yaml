version: 1
training:
  max_episodes: 500000
  max_steps_per_episode: 1000
  batch_size: 128
  learning_rate: 0.0003
  gamma: 1.0
  num_parallel_envs: 512
  use_vectorized_env: true
  use_mixed_precision: true
  use_gradient_checkpointing: false
  gradient_clipping: 1.0
  checkpoint_frequency: 10000
  auto_resume: true
  checkpoint_dir: checkpoints
  seed: 0
  device: auto
  threads: null
  use_torch_compile: false
  start_from: null
warm_start:
  share: 0.1
  epochs: 8
  learning_rate: 0.002
ppo:
  rollout_episodes: 1024
  epochs: 2
  clip_range: 0.2
  gae_lambda: 0.95
  value_weight: 0.5
  entropy_weight: 0.003
  anchor_weight: 0.05
  hindsight_weight: 1.0
model:
  width: 128
  layers: 4
  heads: 4
  cell_width: 48
defender:
  lessons: 4000
  games_per_level: 8
  replay_share: 0.5
  validation_levels: 200
  width: 64
  layers: 3
environment:
  grid_size:
  - 10
  - 10
  max_towers: null
  max_enemies: null
  enemy_spawn_rate: null
  tower_types:
  - basic
  - archer
  rules: null
  panel_games: 30
  factory: null
curriculum:
  enabled: false
  first_side: 12
  last_side: 20
  growth: 0.5
  tolerance:
  - 0.15
  - 0.08
  scaffold_share: 0.15
revision:
  episodes: 0
  learning_rate: 0.003
aids:
  memory: never
  mutations: stuck
  splices: stuck
  proposals: never
  failed_briefs: never
  exploration: never
  imitation_rates:
  - 0.0001
  - 0.002
  offspring_share: 0.125
  failed_share: 0.25
  exploration_schedule:
  - - 0.0
    - 0.05
  - - 1.0
    - 0.005
  outlier_spreads: 6.0
  proposal_model: null
  proposal_address: null
  proposal_count: 8
  proposal_rounds: 10
  proposal_tokens: 600
  proposal_seconds: 120.0
targets:
  folder: null
  picture_share: 0.5
  sketch_share: 0.35
art:
  packs: []
  pack_share: 0.5
  skins: true
  dressing_levels: 256
engine:
  workers: null
  min_workers: 1
  idle_seconds: 60.0
  timeout: 60.0
pipeline:
  mode: repeatable
  rank_timeout: 1800.0
render:
  width: 1024
  height: 768
  use_headless_gpu: true
  enable_context_pool: true
  pool_size: 4
  render_timeout: 30.0
  enable_mock_renderer: false
  mock_render_probability: 0.5
  mock_render_until: 1.0
  cache_size: 1024
scoring:
  size: 64
  backend: lpips
  network: auto
  weights: null
  cache_size: 512
  mixed_precision: false
  normalize: true
  input_range:
  - 0.0
  - 1.0
reward:
  gameplay_weight: 0.6
  visual_quality_weight: 0.25
  code_quality_weight: 0.1
  performance_weight: 0.05
  ssim_weight: 0.5
  lpips_weight: 0.5
  road_overlap_weight: 1.0
  triangle_budget: 145
  model_triangle_budget: 800
  draw_call_budget: 50
  partial_credit: 0.1
  road_credit: 0.3
  enable_diversity_bonus: true
  diversity_weight: 0.1
  diversity_threshold: 0.6
  penalty_for_repetition: -0.2
  normalize: true
  own_terms: []
  taste:
    water: 0.2
  schedule:
    gameplay_weight:
    - - 0.5
      - 0.9
evaluation:
  briefs: 200
  validation_briefs: 64
  final_levels: 64
logging:
  log_dir: runs
  wandb_project: null
  snapshots: 8
alerts:
  webhook: null
  stall_rounds: 20
  collapse_share: 0.25
  restarts: 5
