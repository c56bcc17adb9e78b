import queue

from implicata.base import progress


def test_work_that_lasts_is_reported_and_the_line_is_taken_away(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "TICK_SECONDS", 0.01)
    lines = queue.Queue()

    def wait_for(words):
        while words not in (line := lines.get(timeout=30)):
            pass
        return line

    with progress.working("Thinking", display=lines.put):
        assert "so far" in wait_for("Thinking…")
        for done in progress.progress(range(4), "Counting"):
            if done == 1:
                assert "left" in wait_for("Counting: 25%")
    assert lines.queue[-1] == ""


def test_quick_work_says_nothing():
    lines = []
    with progress.working("Thinking", display=lines.append):
        list(progress.progress(range(4), "Counting"))
    assert lines == []
