import shutil

import pytest

from python_agent import campaign, read_rules, write_rules


@pytest.fixture(scope="session")
def made_campaign(made_once):
    asked = {
        "rules": "keep",
        "levels": 3,
        "difficulty": [0.15, 0.4],
        "waves": [6, 9],
        "size": "12x9",
        "roads": 1,
    }
    return made_once("workbench campaign", lambda out: campaign(out, asked, formats="json"))


@pytest.fixture
def levels(made_campaign, tmp_path):
    return shutil.copytree(made_campaign, tmp_path / "my <levels>")


@pytest.fixture(scope="session")
def patched(made_once):
    """Gives `keep` with one piece of a table's text replaced."""
    folder = made_once("keep as tables", lambda out: write_rules(read_rules("keep"), out / "rules.toml"))

    def patch(into, table, old, new):
        shutil.copytree(folder, into)
        text = (into / f"{table}.csv").read_text()
        assert old in text
        (into / f"{table}.csv").write_text(text.replace(old, new))
        return into / "rules.toml"

    return patch
