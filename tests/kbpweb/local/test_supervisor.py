import os
import signal
import subprocess
import sys
import time

import pytest

from kbpweb.local.errors import ServiceError
from kbpweb.local.folders import Home
from kbpweb.local.supervisor import Service, Supervisor
from tests.processes import eventually, processes_of

USER_OF_A_SERVICE_WITH_A_CHILD = """
import signal
from kbpweb.local.folders import Home
from kbpweb.local.supervisor import Service, Supervisor

with Supervisor(Home.from_environment()) as supervisor:
    supervisor.use(Service("parent", ["sh", "-c", "sleep 600 & sleep 601"], signal.SIGTERM))
    signal.pause()
"""
SLEEPER = Service("sleeper", ["sleep", "600"], signal.SIGTERM)


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


def pids(home, command="sleep 600"):
    return [pid for pid, line in processes_of(home.path).items() if line.strip() == command]


def test_a_service_is_shared_and_outlives_the_user_that_started_it(home):
    with Supervisor(home) as second:
        with Supervisor(home) as first:
            first.use(SLEEPER)
            started = eventually(lambda: pids(home))
            second.use(SLEEPER)
        time.sleep(0.3)

        assert pids(home) == started
    assert pids(home) == []


def test_services_stop_in_the_reverse_of_their_order(home):
    def noting(name, delay):
        script = f"trap 'sleep {delay}; echo {name} >> stopped; exit' TERM; touch {name}; sleep 600 & wait"
        return Service(name, ["sh", "-c", script], signal.SIGTERM, is_ready=(home.path / name).exists)

    with Supervisor(home) as supervisor:
        supervisor.use(noting("database", 0))
        supervisor.use(noting("worker", 0.3))

    assert (home.path / "stopped").read_text().split() == ["worker", "database"]


def test_killing_the_user_leaves_not_even_a_grandchild(home):
    environment = os.environ | {"KBP_HOME": str(home.path)}
    with subprocess.Popen([sys.executable, "-c", USER_OF_A_SERVICE_WITH_A_CHILD], env=environment) as user:
        try:
            eventually(lambda: pids(home) and pids(home, "sleep 601"))
        finally:
            user.kill()

    assert eventually(lambda: not processes_of(home.path), seconds=15)


@pytest.mark.parametrize("victim", ["sleep 600", "kbpweb.local.guard"])
def test_a_killed_service_or_guard_is_replaced(home, victim):
    with Supervisor(home) as supervisor:
        supervisor.use(SLEEPER)
        [old] = eventually(lambda: pids(home))
        [pid] = [pid for pid, line in processes_of(home.path).items() if victim in line]
        os.kill(pid, signal.SIGKILL)

        assert eventually(lambda: len(now := pids(home)) == 1 and now != [old])


@pytest.mark.parametrize("ready", [False, True])
def test_a_service_that_keeps_dying_ends_the_command_with_its_last_words(home, ready):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # As `kbp` does. A shell's background jobs ignore it.
    broken = Service("broken", ["sh", "-c", "echo no space left; exit 1"], signal.SIGTERM, is_ready=lambda: ready)

    with pytest.raises(ServiceError, match=r"broken keeps stopping.*: no space left$"), Supervisor(home) as supervisor:
        supervisor.use(broken)
        time.sleep(60)
