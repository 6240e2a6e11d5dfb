import pytest


@pytest.mark.parametrize(
    ("case", "duration_us", "instructions", "first"),
    [
        ("axera-ax-samples/run2.log", 11010, None, ("yolov5s-seg.axmodel", 1, 11010)),
        ("axera-ax620e-quickstart", 1096, None, ("mobilenetv2.axmodel", 10, 1096)),
        ("axera-ax650-tool1", 7662, None, ("yolov5s.axmodel", 100, 7662)),
        ("axera-axcl", 7804, None, ("yolov5s.axmodel", 100, 7804)),
        ("axera-pyaxcl", 8184, None, ("yolov5s.axmodel", 100, 8184)),
        ("axera-pyaxengine/run2.log", None, None, ("mobilenetv2.axmodel #1", None, 1718)),
        ("axera-run-failed", None, None, ("yolo11n_config_u16_AX620E_NPU2.axmodel", None, None)),
        ("axera-verify-pass", 3347, None, ("mobilenet_v1.axmodel", None, 3347)),
        ("enflame-tcu-csv", None, None, ("vector_add", 2, 138.25)),
        ("enflame-tcu-trace", None, None, ("_gqa_sparse_fwd_direct", 4, 3095)),
        ("enflame-topsprof-trace-usec", 22030, 30, ("_gqa_sparse_fwd_direct", 6, 3229)),
        ("pypto-costmodel-swim", None, 28, ("subgraph 2", 8, None)),
        ("pypto-merged-swimlane-excerpt", 15.56, 2, ("subgraph 3", 1, 4.9)),
        ("pypto3-bgemm-swimlane", 496_500, 480, ("GEMM", 240, 47310)),
        ("pypto3-l2-records", 957, 579, ("fa_fused_aiv", 48, 157.1)),
        ("camodel-a5-dump2trace", 1431, 451, ("MOV_SRC_TO_DST_ALIGNv2", 5, 336.6)),
    ],
)
def test_the_figures(run, shared, case, duration_us, instructions, first):
    result = run("summary", shared / "other" / case, "--json").json
    found = (
        result["duration_us"],
        result["instructions"],
        *(result["launches"][0][key] for key in ("name", "count", "mean_us")),
    )
    expected = duration_us, instructions, *first
    assert list(found) == [
        pytest.approx(each, rel=1e-3) if isinstance(each, int | float) else each for each in expected
    ]


def test_reversed_percentiles_are_turned_round(run, shared):
    result = run("summary", shared / "other/axera-ax630c-reversed-percentiles/run1.log", "--json").json
    assert result["launches"][0]["percentiles_us"] == {"1": 1056, "5": 1057, "10": 1057, "50": 1058, "95": 1062}
    assert "in reverse" in result["warnings"][0]
