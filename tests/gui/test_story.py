"""The main job: from a folder to the line to change."""

import pytest

from tests.helpers.profiles import write_container
from tests.helpers.window import names_in

REAL_CALL = """
  SCALAR    0   10  ADD   k.cpp:1
  SCALAR   10   12  CALL  k.cpp:2
  SCALAR   12  900  ST    LIB/dump.h:40 LIB/printf.h:7
  VECTOR  900 2000  VADD  LIB/add.h:4 k.cpp:3
"""


def double_click_in_profiles(user, folder, name):
    user.panes.profiles.add_folder(folder)
    user.settle()
    user.click_row(user.panes.profiles.tree, folder.name, name, double=True)


@pytest.fixture(params=["bundled", "whole folders"])
def cases(request, samples):
    return samples if request.param == "bundled" else request.getfixturevalue("shared") / "synthetic"


def test_each_lane_of_add_printf_leads_to_its_line(start, cases):
    user = start()
    double_click_in_profiles(user, cases, "add-printf")
    core = user.canvas.timeline.groups[user.canvas.timeline.busiest_group].name
    assert names_in(user.panes.pane("summary").tree, core)[0] == "SCALAR"
    for pipe, number, code in (("MTE3", 57, "DataCopy"), ("MTE2", 37, "DataCopy"), ("SCALAR", 28, "printf")):
        user.drag_over(pipe)
        assert user.source_line[0] == number
        assert code in user.source_line[1]
    assert int(user.panes.pane("source").editor.gutter.texts_of(28)[0].strip("≈").replace(",", "")) > 1000


def test_the_scalar_lane_of_matmul_leads_to_its_set_up(start, cases):
    user = start()
    double_click_in_profiles(user, cases, "matmul-scalar")
    user.drag_over("SCALAR")
    assert "REGIST_MATMUL_OBJ" in user.source_line[1]


def test_a_printf_that_is_a_real_call_is_found_and_marked_as_inferred(start, tmp_path):
    user = start().open(write_container(tmp_path, REAL_CALL, {"k.cpp": 'int i;\nprintf("%d", i);\nAdd(z, x, y);'}))
    assert user.source_line[0] == 2  # the first finding's, though line 3 works longer
    user.drag_over("VECTOR")
    user.drag(user.at("SCALAR", 300), user.at("SCALAR", 800))
    assert user.source_line == (2, 'printf("%d", i);')
    assert user.panes.pane("source").editor.gutter.texts_of(2)[1] == "~100.0%"
