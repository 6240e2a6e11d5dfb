"""Which files are the user's, with no setting and with one."""

import json

import pytest

from insightlite.model.code import Frame
from insightlite.support.folders import config_dir
from tests.helpers.profiles import line_table, write, write_container

TOOLKIT = "/data/sdk/x/aarch64-linux/asc/impl/basic_api/copy_impl.h:9"
WRAPPER = "/p/build_out/kernel_meta/Add_0123456789abcdef0123456789abcdef_42_kernel.cpp:30"


@pytest.fixture
def top_line(run, tmp_path):
    """The line that most of the work goes to. Each stack is innermost first; the first has the work."""

    def top_line(*stacks, options=()):
        text = "\n".join(f"VECTOR {i * 100} {i * 100 + (1 if i else 90)} VADD {s}" for i, s in enumerate(stacks))
        lines = run("lines", write_container(tmp_path, text), "--json", *options).json["lines"]
        return f"{lines[0]['file']}:{lines[0]['line']}" if lines and lines[0]["time_us"] > 0.05 else None

    return top_line


@pytest.mark.parametrize(
    "library",
    [
        TOOLKIT,
        "/home/u/k/sdk/x86_64-linux/tikcpp/tikcfw/interface/../../impl/a.h:1",
        "/home/u/k/asc-devkit/impl/basic_api/a.h:1",
        "/home/u/k/3rdparty/catlass/include/catlass/gemm/tile/copy.hpp:70",
        "/home/u/pto-isa/include/pto/npu/TAdd.hpp:50",
        "/opt/tilelang/tilelang/../src/tl_templates/ascend/common.h:240",
        "/home/u/k/third_party/unseen/tile.h:3",
        "/home/u/k/unseen/include/unseen/tile.h:3",
        "/home/u/unseen/tile.h:3",
        "/opt/unseen/tile.h:3",
        "/home/u/k/unseen/src/tile.h:3",
        "/home/u/k/.venv/lib/python3.11/site-packages/unseen/tile.h:3",
        "/home/u/k/../unseen/tile.h:3",
        "C:\\Ascend\\cann\\a.h:1",
    ],
)
def test_a_library_is_known_by_its_place(top_line, library):
    assert top_line(f"{library} /home/u/k/add.asc:3") == "/home/u/k/add.asc:3"


@pytest.mark.parametrize(
    ("helper", "entry"),
    [
        ("/home/u/p/include/helper.h", "/home/u/p/src/k.cpp"),
        ("/home/u/p/include/p/helper.h", "/home/u/p/src/k.cpp"),
        ("/home/u/ops/common/include/kernel/helper.h", "/home/u/ops/attention/op_kernel/k.cpp"),
        ("/workspace/inc/helper.h", "/workspace/src/k.cpp"),
        ("/home/u/helper.h", "/home/u/k.cpp"),
        ("../common/helper.h", "kernel/k.cpp"),
        ("/home/u/p/helper.h", "kernel/k.cpp"),
        ("/home/u/Ascend/cann-samples/common/helper.h", "/home/u/Ascend/cann-samples/add/k.cpp"),
        ("/venv/site-packages/ops/util.py", "/venv/site-packages/ops/triton/rope.py"),
        ("/x/ascend-toolkit/opp/vendors/me/helper.h", "/x/ascend-toolkit/opp/vendors/me/k.cpp"),
        ("/home/u/third_party/p/helper.h", "/home/u/third_party/p/k.cpp"),
        ("/home/u/auto_gen_tools/add_kernel.cpp", "/home/u/auto_gen_tools/k.cpp"),
    ],
)
def test_the_entrys_project_is_the_users_wherever_it_lies(top_line, helper, entry):
    assert top_line(f"{TOOLKIT} {helper}:7 {entry}:3 {WRAPPER}") == f"{helper}:7"


def test_another_package_beside_the_users_is_a_library(top_line):
    entry = "/venv/site-packages/ops/rope.py:3"
    assert top_line(f"/venv/site-packages/other/math.py:8 {entry}") == entry


def test_the_compilers_headers_are_known_by_the_root_that_they_share_with_the_toolkit(top_line):
    assert top_line("/data/sdk/x/new/builtin.h:2 k.cpp:3", f"{TOOLKIT} k.cpp:4") == "k.cpp:3"


def test_a_real_call_into_a_library_does_not_make_it_the_entry(top_line):
    assert top_line("/opt/unseen/a.h:3 /home/u/k/k.cpp:3", "/opt/unseen/a.h:8", "/opt/unseen/a.h:9").endswith("k.cpp:3")


def test_a_kernel_whose_entry_lies_in_a_header_library_has_that_librarys_upper_layers(top_line):
    catlass = "/home/u/catlass/include/catlass"
    stack = f"{TOOLKIT} {catlass}/gemm/tile/copy.hpp:5 {catlass}/gemm/block/mmad.hpp:70 {catlass}/detail/adapter.hpp:9"
    assert top_line(stack) == f"{catlass}/gemm/block/mmad.hpp:70"


@pytest.mark.parametrize("wrapper", [WRAPPER, "/p/build/auto_gen/sim/auto_gen_add.cpp:4"])
def test_a_generated_wrapper_is_nobodys_line(top_line, wrapper):
    assert top_line(f"{TOOLKIT} {wrapper}", f"/p/k.cpp:3 {wrapper}") is None


def test_line_0_is_no_line(run, tmp_path):
    table = line_table(["core0.veccore0"], {"k.cpp:0": ([1], [9]), "k.cpp:54": ([1], [9])})
    container = write_container(tmp_path, "VECTOR 0 90 VADD k.cpp:0 k.cpp:54", table=table)
    assert [(x["line"], x["time_us"]) for x in run("lines", container, "--json").json["lines"]] == [(54, 0.09)]


def test_options_overrule_for_one_command(top_line):
    stack = f"{TOOLKIT} /p/helper.h:7 /p/k.cpp:3"
    assert top_line(stack, options=["--library", "help*.h"]) == "/p/k.cpp:3"
    assert top_line(stack, options=["--mine", "basic_api"]) == TOOLKIT
    assert top_line(stack, options=["--library", "/p/", "--mine", "/p/k.cpp"]) == "/p/k.cpp:3"
    assert top_line(stack) == "/p/helper.h:7"


def test_a_pattern_that_matches_nothing_is_reported(run, tmp_path):
    outcome = run("lines", write_container(tmp_path, "VECTOR 0 9 VADD k.cpp:1"), "--mine", "absent")
    assert "--mine absent matches no file" in outcome.err


def test_lines_says_whose_code_it_took_for_the_users(run, tmp_path):
    out = run("lines", write_container(tmp_path, f"VECTOR 0 9 VADD {TOOLKIT} /p/k.cpp:1")).out
    assert "Your code: /p/k.cpp" in out and "--mine" in out


def store(**settings):
    write(config_dir() / "settings.json", json.dumps({"version": 1, **settings}))


def test_stored_patterns_keep_their_effect_beside_what_is_now_known(top_line):
    store(library_patterns=["ascend-toolkit", "Ascend/cann*", "site-packages", "auto_gen", "my_templates"])
    assert top_line(f"{TOOLKIT} /p/my_templates/a.h:1 /p/k.cpp:3") == "/p/k.cpp:3"
    assert top_line("/venv/site-packages/ops/rope.py:3") == "/venv/site-packages/ops/rope.py:3"
    assert top_line("/home/u/Ascend/cann-samples/k.cpp:3") == "/home/u/Ascend/cann-samples/k.cpp:3"


def test_the_nearest_stored_choice_wins_and_an_option_wins_over_it(top_line):
    store(code_owners={"/p/lib/": "library", "/p/lib/own.h": "mine"}, library_patterns=["own"])
    assert top_line("/p/lib/a.h:1 /p/k.cpp:3") == "/p/k.cpp:3"
    assert top_line("/p/x/../lib/own.h:1 /p/k.cpp:3") == "/p/x/../lib/own.h:1"
    assert top_line("/p/lib/own.h:1 /p/k.cpp:3", options=["--library", "own"]) == "/p/k.cpp:3"


@pytest.mark.parametrize(
    ("stacks", "line"),
    [
        ([f"{TOOLKIT} /home/u/p/add.cpp:7 /tmp/build1/add_wrapper.cpp:9"], "/home/u/p/add.cpp:7"),
        (["/root/miniconda3/envs/x/share/foo/copy.h:2 kernel/k.cpp:7"], "kernel/k.cpp:7"),
        (["/workspace/foolib/src/copy.h:2 /workspace/proj/k.cpp:7"], "/workspace/proj/k.cpp:7"),
        ([f"/x/tl_templates/a.h:2 /p/auto_gen/k.cpp:{line}" for line in (7, 8)], "/p/auto_gen/k.cpp:7"),
        ([f"/x/tl_templates/a.h:2 /p/x86_64-linux/k.cpp:{line}" for line in (7, 8)], "/p/x86_64-linux/k.cpp:7"),
    ],
    ids=["unknown wrapper", "conda", "sibling project", "generated kernel", "built for a platform"],
)
def test_layouts_that_mislead(top_line, stacks, line):
    assert top_line(*stacks) == line


@pytest.mark.parametrize("frame", ["k.cpp:37 (discriminator 2)", "k.cpp:37:12", "k.cpp:37\r"])
def test_a_frame_as_symbolizers_write_it(frame):
    assert Frame.parse(frame) == ("k.cpp", 37)
