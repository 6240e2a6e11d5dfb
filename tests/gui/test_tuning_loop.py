"""Rounds of tuning are played into a watched folder, on this machine and through a real sshd."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QPlainTextEdit

from insightlite.gui.panes.compare.series_dialog import SeriesDialog
from insightlite.gui.theme import LIGHT
from insightlite.history import keeping, watch
from insightlite.history.store import HistoryStore
from insightlite.support.saved_views import Marker
from insightlite.tables.changes import change_tables
from tests.helpers.boards import counter_blocks, write_board
from tests.helpers.rounds import application, flushed, profiled, profiled_shapes, write_round
from tests.helpers.window import CONTROL, LEFT, table_of

PATIENCE_MS = 30_000


@pytest.fixture(autouse=True)
def quick_watch(monkeypatch):
    monkeypatch.setattr(watch, "QUIET_S", 0.2)
    monkeypatch.setattr(watch, "PAUSE_S", 0.05)
    monkeypatch.setattr(watch, "_PAUSE_OVER_SURVEY", 1)


@pytest.fixture
def prof(tmp_path):
    return tmp_path / "work" / "prof"


def wait(user, condition):
    user.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)
    user.settle()


def durations(user):
    """Of the baseline and of the run that is shown, in nanoseconds."""
    session = user.window.session
    return [state and round(state.profile.duration_us * 1000) for state in (session.baseline, session.opened)]


def column(pane, title):
    at = [heading.title for heading in pane.tree.tree_model.columns].index(title)
    return [row[at] for row in table_of(pane.tree)]


def listed(user):
    return [(item.text(0), item.text(1)) for item in user.panes.profiles._items()]


def history_of(user, runs):
    if user.window.history.isHidden():
        user.choose("history")
    pane = user.window.history.pane
    wait(user, lambda: len(pane.series) == runs and pane.known.is_whole)
    return pane


def following(user, runs=1):
    user.choose("follow")
    wait(user, lambda: any(len(known.records) >= runs for known in user.window.services.watching.known.values()))
    return user


def pick(user, pane, *rows):
    for row in rows:
        point = pane.tree.visualRect(pane.tree.model().index(row, 0)).center()
        QTest.mouseClick(pane.tree.viewport(), LEFT, Qt.KeyboardModifier(0) if row == rows[0] else CONTROL, point)


def confirm(user):
    user.click(user.dialog().buttons.button(QDialogButtonBox.StandardButton.Ok))


def play_three_rounds(user, prof):
    following(user)
    for number, vector_ns, expected in ((2, 400, [1000, 600]), (3, 700, [600, 900])):
        shutil.rmtree(prof)
        wait(user, lambda: any("still watched" in text for text, _duration in listed(user)))
        write_round(prof, number, vector_ns)
        wait(user, lambda expected=expected: durations(user) == expected)
    assert len(user.window.session.states) == 2
    assert [line.pair.after for line in user.state.comparing.result.lines][:1] == [3]
    assert "New run of add" in user.window.statusBar().currentMessage()
    pane = history_of(user, 3)
    wait(user, lambda: column(pane, "Remark") == ["deleted", "deleted", ""])
    assert column(pane, "Duration") == ["1.00 µs", "600 ns", "900 ns"]
    assert column(pane, "Change")[1:] == ["−40.0%", "+50.0%"]
    assert [each.record.facts.duration_us for each in pane.chosen] == [0.9]

    pick(user, pane, 0, 2)
    user.click(pane.compare_button)
    assert durations(user) == [1000, 900]
    assert "Add(x, y, 1)" in user.window.session.baseline.profile.code.sources["/src/add.cpp"]


def test_three_rounds_with_the_folder_deleted_in_between(start, prof):
    write_round(prof, 1, 800)
    play_three_rounds(start().open(prof), prof)


def test_three_rounds_on_a_server(start, prof, server):
    write_round(prof, 1, 800)
    user = start()
    user.choose("server")
    field = user.dialog().findChild(QLineEdit)
    QTest.keyClicks(field, "no address")
    assert not user.dialog().buttons.button(QDialogButtonBox.StandardButton.Ok).isEnabled()
    field.clear()
    QTest.keyClicks(field, f"lab:{prof}")
    confirm(user)
    assert user.window.location.text().startswith(f"lab:{prof}/OPPROF_")
    play_three_rounds(user, prof)
    assert user.window.services.settings.read().folders == (f"lab:{prof}",)


def test_a_pasted_address_opens_and_f5_finds_the_run_that_replaced_it(start, prof, server):
    first = write_round(prof, 1, 800)
    user = start()
    QGuiApplication.clipboard().setText(f"lab:{first}\n")
    user.choose("paste")
    shutil.rmtree(prof)
    write_round(prof, 2, 400)
    user.press(Qt.Key.Key_F5)
    assert durations(user) == [1000, 600]


def test_a_refused_login_is_told_once_and_not_tried_again(start, prof, server):
    user = start()
    user.panes.profiles.add_folder(Path(f"guest:{prof}"), opens=True)
    user.settle()
    assert "guest" in user.dismiss_message()
    assert user.window.services.watching.roots == []


def test_without_follow_a_new_run_is_listed_and_announced_but_not_opened(start, prof):
    write_round(prof, 1, 800)
    user = start().open(prof)
    wait(user, lambda: listed(user)[0][1] == "1.00 µs")
    write_round(prof, 2, 400)
    wait(user, lambda: [duration for _text, duration in listed(user)] == ["", "1.00 µs", "600 ns"])
    assert "1.67× as fast" in user.window.statusBar().currentMessage()
    assert durations(user) == [None, 1000]


def test_a_half_written_run_is_neither_listed_nor_opened(start, prof, tmp_path):
    write_round(prof, 1, 800)
    user = following(start().open(prof))
    whole = write_round(tmp_path / "elsewhere", 2, 400) / "simulator" / "visualize_data.bin"
    growing = prof / whole.relative_to(tmp_path / "elsewhere")
    growing.parent.mkdir(parents=True)
    growing.write_bytes(whole.read_bytes()[:-200])
    write_round(prof, 3, 700)
    wait(user, lambda: durations(user)[1] == 900 and len(listed(user)) > 1)
    assert len(listed(user)) == 3  # the folder and two runs
    shutil.copy(whole, growing)
    wait(user, lambda: durations(user) == [1000, 600] and len(listed(user)) == 4)


def test_follow_watches_beside_an_opened_run_and_carries_the_view_over(start, prof):
    user = start().open(write_round(prof, 1, 800) / "simulator")
    user.drag(user.at("VECTOR", 150), user.at("VECTOR", 350))
    user.choose("zoom-selection")
    user.choose("colour-name")
    old = user.state
    selection, view = old.selection, (old.viewpoint.from_ps, old.viewpoint.to_ps)
    following(user)
    wait(user, lambda: prof in user.window.services.watching.known)
    write_round(prof, 2, 400)
    wait(user, lambda: durations(user) == [1000, 600])
    assert user.state.selection == selection
    assert (user.state.viewpoint.from_ps, user.state.viewpoint.to_ps) == view
    assert user.state.viewpoint.options.colour_by == "name"


def test_a_baseline_that_the_user_set_stays_but_not_for_another_kernel(start, prof):
    write_round(prof, 1, 800)
    user = following(start().open(prof))
    user.choose("baseline")
    for number, vector_ns in ((2, 400), (3, 700)):
        write_round(prof, number, vector_ns)
        wait(user, lambda vector_ns=vector_ns: durations(user) == [1000, vector_ns + 200])
    write_round(prof, 4, 50, name="gelu")
    wait(user, lambda: durations(user) == [None, 250])
    pane = history_of(user, 1)
    assert [pane.kernels.itemText(at).split()[0] for at in range(pane.kernels.count())] == ["add", "gelu"]
    QTest.keyClick(pane.kernels, Qt.Key.Key_Up)
    assert len(pane.series) == 3


def test_a_file_that_is_written_over_is_compared_with_what_it_held(start, prof, tmp_path):
    def place(number, vector_ns):
        prof.mkdir(parents=True, exist_ok=True)
        shutil.copy(write_round(tmp_path / "made", number, vector_ns) / "simulator" / "visualize_data.bin", prof)

    place(1, 800)
    user = following(start().open(prof))
    place(2, 400)
    wait(user, lambda: durations(user) == [1000, 600])


def test_a_large_deleted_run_is_a_baseline_by_its_figures(start, prof, monkeypatch):
    monkeypatch.setattr(keeping, "_copy_of", lambda run, checkpoint: None)
    write_round(prof, 1, 800)
    history_of(first := start().open(prof), 1)
    first.window.close()
    shutil.rmtree(prof)
    write_round(prof, 2, 400)
    user = start().open(prof)
    assert not user.window.history.isHidden()
    pane = history_of(user, 2)
    user.click_row(pane.tree, column(pane, "Run")[1], double=True)
    assert durations(user) == [1000, 600]
    assert {"kept", "changes", "diff"} <= set(user.panes.active)
    user.choose_in_context_menu(pane.tree, [column(pane, "Run")[0]], "Open")
    assert user.panes.active == ("profiles", "kept")
    assert "The files of this run are gone" in user.panes.pane("kept").notice.text()


def test_a_name_and_a_note_are_text_and_reach_profiles_and_another_window(start, prof):
    write_round(prof, 1, 800)
    write_round(prof, 2, 400)
    other, user = start().open(prof), start().open(prof)
    user.press(Qt.Key.Key_F2)
    QTest.keyClicks(user.dialog().findChild(QLineEdit), "<b>tiled</b>")
    QTest.keyClicks(user.dialog().findChild(QPlainTextEdit), "two buffers")
    confirm(user)
    for each in (user, other):
        wait(each, lambda each=each: ("<b>tiled</b> · two buffers", "600 ns") in listed(each))
    pane = history_of(user, 2)
    pick(user, pane, 0)
    user.click(pane.name_button)
    QTest.keyClicks(user.dialog().findChild(QLineEdit), "naive")
    confirm(user)
    wait(user, lambda: column(pane, "Run") == ["naive", "<b>tiled</b>"])


def test_the_chart_picks_a_run_three_make_a_series_and_forgetting_asks(start, prof):
    rounds = [write_round(prof, number, 900 - number * 100) for number in (1, 2, 3)]
    user = start().open(prof)
    pane = history_of(user, 3)
    point = pane.chart.mapFromScene(pane.chart.getViewBox().mapViewToScene(QPointF(0, 0.5)))
    user.click(pane.chart.viewport(), QPoint(point))
    assert pane.chosen == pane.series[:1]
    assert not pane.compare_button.isEnabled()
    shutil.rmtree(rounds[0])
    pick(user, pane, 0, 1, 2)
    user.click(pane.compare_button)
    dialog = user.dialog(SeriesDialog)
    assert [round(step.duration_us, 3) for step in dialog.steps] == [1.0, 0.9, 0.8]
    dialog.close()
    pick(user, pane, 0)
    user.choose_in_context_menu(pane.tree, [column(pane, "Run")[0]], "Forget…")
    assert len(HistoryStore.of_user().under(prof)) == 3
    confirm(user)
    assert column(history_of(user, 2), "Duration") == ["900 ns", "800 ns"]


def test_a_change_by_balance_draws_the_cores_and_blames_no_pipe(start, tmp_path):
    def board(name, *times_us):
        blocks = {(n, "vector0"): (us, {"VECTOR": us / 2 + len(name)}) for n, us in enumerate(times_us)}
        return write_board(tmp_path / name, counter_blocks(blocks, duration_us=max(times_us) + 2))

    user = start()
    user.drop(board("old", 160, 80, 80, 80), board("balanced", 100, 100, 100, 100))
    chart, changes = user.panes.pane("figure-changes").balance, user.panes.pane("changes")
    assert chart.isVisible()
    assert [list(plot.listDataItems()[0].opts["height"]) for plot in chart.plots] == [[160, 80, 80, 80], [100] * 4]
    assert chart.plots[0].viewRange() == chart.plots[1].viewRange()
    assert changes.tabs.tabText(changes.tabs.currentIndex()) == "Cores"
    pipes = change_tables(user.state.comparing.result)["pipes"]
    assert len(pipes) and not any(cell.tone for row in pipes.cell_rows(0, 9) for cell in row)


def test_a_report_takes_the_comment_and_the_markers(user, tmp_path, run, kernel):
    user.state.viewpoint.replace_marker(None, Marker("<i>tail</i>", 0.1, 0.2))
    user.choose("commented-report")
    QTest.keyClicks(user.dialog().findChild(QPlainTextEdit), "Look at the tail")
    confirm(user)
    user.name_file(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert '<p class="comment">Look at the tail</p>' in page
    assert "&lt;i&gt;tail&lt;/i&gt;: 100 ns – 200 ns" in page
    assert "&lt;i&gt;tail&lt;/i&gt;" in run("report", kernel, "-o", "-").out


def test_the_history_is_pictured_after_its_folder_is_gone(run, prof, tmp_path, qapp):
    write_round(prof, 1, 800)
    write_round(prof, 2, 400)
    run("history", prof)
    shutil.rmtree(prof)
    assert run("screenshot", prof, "--view", "history", "--size", "900x300", "-o", tmp_path / "h.png").status == 0
    picture = QImage(str(tmp_path / "h.png"))
    assert picture.size().toTuple() == (900, 300)
    assert any(picture.pixelColor(x, y).name() == LIGHT.better.lower() for x in range(250) for y in range(300))


def test_a_failed_round_stays_in_the_banner_until_the_next_run(start, prof, monkeypatch):
    monkeypatch.setattr(watch, "_QUIET_IF_DAMAGED_S", 0.3)
    monkeypatch.setattr(watch, "_QUIET_WITHOUT_CONTAINER_S", 0.3)
    write_round(prof, 1, 800)
    user = following(start().open(prof))
    (prof / "OPPROF_20260101120002_ROUND" / "dump").mkdir(parents=True)
    wait(user, lambda: "A new run cannot be read" in user.window.banner.label.text())
    write_round(prof, 3, 400)
    wait(user, lambda: durations(user) == [1000, 600])
    assert not user.window.banner.isVisible()


def test_of_several_kernels_the_one_that_changed_is_announced(start, prof):
    application(prof / "1", *flushed(10))
    user, said = following(start().open(prof), 2), []
    user.window.services.said.connect(said.append)
    application(prof / "2", *flushed(20))
    wait(user, lambda: any("New run" in text for text in said))
    assert any("New run of softmax" in text and "2.00× as slow" in text for text in said)


def test_a_series_has_a_row_for_each_run_and_kernel_and_none_for_each_launch(start, prof):
    profiled(profiled(prof, 1, k_v1=[900] * 3, k_v2=[100] * 3), 2, k_v1=[900] * 3, k_v2=[200] * 3)
    user = start().open(prof)
    user.choose_in_context_menu(user.panes.profiles.tree, ("prof",), "Compare as a series…")
    dialog = user.dialog(SeriesDialog)
    assert [(step.previous_us, step.duration_us) for step in dialog.steps[2:]] == [(900, 900), (100, 200)]


def test_another_kernel_that_changed_is_named_beside_the_one_that_is_shown(start, prof, monkeypatch):
    monkeypatch.setattr(watch, "_QUIET_WITHOUT_CONTAINER_S", 0.5)
    first = profiled(prof, 1, add=[200], mul=[300]) / "OPPROF_20260101000001_A"
    user, said = following(start().open(first / "add" / "0"), 2), []
    user.window.services.said.connect(said.append)
    profiled(prof, 2, add=[200], mul=[600])
    wait(user, lambda: any("New run" in text for text in said))
    assert any("New run of add" in text and "mul: 300.0 µs → 600.0 µs" in text for text in said)


def test_two_runs_of_several_kernels_are_compared_as_tables(start, tmp_path):
    user = start()
    user.drop(*(profiled(tmp_path / str(n), n, add=[200] * 3, mul=[200 * n] * 3) for n in (1, 2)))
    comparison = user.window.session.opened.comparing.result
    assert (comparison.before_us, comparison.after_us) == (400, 600)


def test_a_folder_of_launches_that_is_made_the_baseline_keeps_its_shapes_apart(start, tmp_path):
    before, after = (profiled_shapes(tmp_path / str(us), 1, 200, us) for us in (1000, 1500))
    user = start().open(before)
    user.press(Qt.Key.Key_B, CONTROL)
    medians = user.open(after).window.session.opened.comparing.result.medians
    assert [(change.case.shape, change.factor) for change in medians] == [("like launch 1", 1.5), ("like launch 0", 1)]
