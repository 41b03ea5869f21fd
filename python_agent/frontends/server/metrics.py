"""What Prometheus reads."""

from collections import Counter
from collections.abc import Iterator
from typing import get_args

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from python_agent.frontends.server.jobs import Kind, State
from python_agent.frontends.server.workspace import Workspace
from python_agent.learning.runs.status import ALERTS, status_of


class WorkspaceMetrics(Collector):
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def collect(self) -> Iterator[Metric]:
        jobs = GaugeMetricFamily("towerforge_jobs", "Jobs.", labels=["kind", "state"])
        counts = Counter((job.kind, job.state) for job in self._workspace.jobs.all())
        for kind in get_args(Kind):
            for state in get_args(State):
                jobs.add_metric([kind, state], counts[kind, state])
        running = GaugeMetricFamily("towerforge_run_running", "1 while a trainer holds it.", labels=["run"])
        episodes = GaugeMetricFamily("towerforge_run_episodes", "Episodes so far.", labels=["run"])
        figures = GaugeMetricFamily("towerforge_run_figure", "Its latest figures.", labels=["run", "figure"])
        alerts = GaugeMetricFamily("towerforge_run_alert", "1 while an alert holds.", labels=["run", "alert"])
        failures = CounterMetricFamily("towerforge_run_failures", "Its failures.", labels=["run", "kind"])
        for name, run in self._workspace.runs().items():
            status = status_of(run)
            running.add_metric([name], status["state"] == "running")
            episodes.add_metric([name], status["episodes"])
            for figure, value in status["figures"].items():
                figures.add_metric([name, figure], value)
            for alert in ALERTS:
                alerts.add_metric([name, alert], alert in status["alerts"])
            for kind, found in status["failures"].items():
                failures.add_metric([name, kind], found["count"])
        yield from (jobs, running, episodes, figures, alerts, failures)
