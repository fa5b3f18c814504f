import pytest

import sim


@pytest.fixture(scope="session")
def starter_page(starter, tmp_path_factory):
    return sim.write_report(starter, tmp_path_factory.mktemp("report") / "balance.html")
