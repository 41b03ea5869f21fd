"""Commands that print JSON, each as small as it goes. They run in a copy of the release's files."""

TINY = [
    "--set=scoring.network=resnet18",
    "--set=training.max_episodes=32",
    "--set=training.batch_size=8",
    "--set=training.threads=1",
    "--set=warm_start.epochs=2",
    "--set=ppo.rollout_episodes=8",
    "--set=evaluation.briefs=4",
    "--set=evaluation.validation_briefs=2",
    "--set=evaluation.final_levels=1",
    "--set=render.width=160",
    "--set=render.height=120",
    "--set=render.pool_size=1",
    "--set=engine.workers=1",
    "--set=logging.snapshots=1",
]
QUICK = {
    "playtest": ["playtest", "level/valley.level"],
    "playtest by one player": ["playtest", "level/valley.level", "--player=expert"],
    "generate": ["generate", "--out=made", "--to=json"],
    "status": ["status", "stopped/designer"],
    "score": ["score", "level/valley.png", "docs/examples/sketch.png", "--network=resnet18"],
    "rate": ["rate", "rated"],
    "rate --fit": ["rate", "rated", "--fit"],
    "config show": ["config", "show"],
}
SLOW = {
    "doctor": ["doctor"],
    "evaluate": ["evaluate", "--games=300", "--set=evaluation.briefs=20"],
    "bench": ["bench", "simulation", "--repeats=1"],
    "skin": ["skin", "photographs", "--out=skin.glb", "--steps=100", "--triangles=200", "--device=cpu"],
    "tune": ["tune", "testing", "--run=search", "--population=2", *TINY, "--set=warm_start.share=0.5"],
}
