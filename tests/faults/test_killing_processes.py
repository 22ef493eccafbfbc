from benchmarks.faults.trial import FAULTS, trial


def test_killing_each_process_once_loses_nothing(tmp_path):
    figures = trial(tmp_path, kills=5, seed=0)

    assert {fault: figures[fault] for fault in FAULTS} == dict.fromkeys(FAULTS, 0)
    assert figures["kills"] == 5
    assert figures["judgments"] >= 80
