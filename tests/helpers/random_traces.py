"""Traces spelt in every way that JSON allows, and in some that it does not."""

import json
import random

NAMES = ("ADD", "MOV_OUT_TO_UB", "WAIT_FLAG", "SET_INTRA_BLOCK", "矩阵乘", 'say "a"', "a\\", "", "x" * 70, "😀")
OPERANDS = (*NAMES, "XD:X1=0x10", '},{"ph":"X"},{"', "tab\there", "line\nbreak", "é\u07ff\u0800\uffff", "0" * 33)
ODD_NUMBERS = ("0", "-0", "-0.0", "-1.5", "1e2", "1E+2", "15e-1", "0.1e1", "1e400", "1e-400", "01", "1.", ".5", "null")
ODD_NUMBERS += ('"12.5"', '"1e1"', '"soon"', '" 1"', "NaN", "true", "0." + "3" * 30, "9007199254740993", "1" + "0" * 20)
ODD_IDS = ("7", '"7"', "7.0", "-7", "-0", "null", '"None"', '"\\u0037"', '"七"', "1" * 25, '""', "[7]")
ODD_VALUES = (
    '"\\ud83d"',
    '"\\x"',
    '"\\u12"',
    "[1,]",
    '{"a"}',
    "[" * 40 + "]" * 40,
    "tru",
    '"\x01"',
    "{}",
    "[]",
    "null",
)
DAMAGE = (b"", b"\0", b"\xff", b'"', b"\\", b",", b"}", b"{", b"]", b":", b"\n", b"\xe4\xb8")
DIALECTS = ("merged", "per core", "chrome", "since 1970", "torch")


class RandomTrace:
    def __init__(self, seed):
        self._random = random.Random(seed)
        self.dialect = DIALECTS[seed % len(DIALECTS)]
        self._oddness = self._random.choice([0, 0, 0.002, 0.03])
        self._colon, self._comma = self._random.choice([(":", ","), (": ", ", "), (" : ", ",\r\n\t")])
        self._is_ascii = self._random.random() < 0.5

    def content(self, events=150):
        texts = [self._object(event) for serial in range(events) for event in self._events(serial)]
        head = {"merged": '"profilingType":"op",', "per core": '"profilingType":"op",', "torch": '"schemaVersion":1,'}
        data = bytearray(f'{{{head.get(self.dialect, "")}"traceEvents":[{self._comma.join(texts)}]}}'.encode())
        for _spot in range(self._random.choice([0, 0, 0, 1, 3])):
            at = self._random.randrange(len(data) // 4, len(data))
            data[at : at + self._random.randrange(3)] = self._random.choice(DAMAGE)
        return bytes(data)

    def _either(self, usual, odd):
        return self._random.choice(odd) if self._random.random() < self._oddness else usual

    def _text(self, texts):
        return json.dumps(self._random.choice(texts), ensure_ascii=self._is_ascii)

    def _time(self, value, whole=0):
        digits = self._random.choice([f"{value:.3f}", f"{value:.17f}", repr(value), f"{value:.0f}", f"{value:.9e}"])
        return self._either(f"{whole + int(value)}.{int(value * 1000) % 1000:03}" if whole else digits, ODD_NUMBERS)

    def _object(self, fields):
        pairs = [pair for pair in fields.items() if self._random.random() >= self._oddness / 4]
        if self._random.random() < self._oddness:
            pairs = self._random.sample([*pairs, *pairs[:1]], len(pairs))
        return "{" + self._comma.join(f'"{key}"{self._colon}{value}' for key, value in pairs) + "}"

    def _events(self, serial):
        pick, is_simulator = self._random.choice, self.dialect in ("merged", "per core")
        whole, start = 1_700_000_000_000_000 * (self.dialect == "since 1970"), 1 + serial + self._random.random()
        arguments = {"code": '"/k.cpp:3"', "detail": self._either(self._text(OPERANDS), ODD_VALUES), "pc_addr": '"0x8"'}
        if not is_simulator:
            arguments["more"] = self._either(json.dumps({"a": [serial, 1.5, None]}, indent=pick([None, 1])), ODD_VALUES)
        pid, tid = {
            "merged": (self._text(["core0.veccore0", "core1.veccore0"]), self._text(["SCALAR", "MTE2"])),
            "per core": (pick(["10", "60"]), str(serial)),
        }.get(self.dialect, (pick(["1", '"1"', '"host"']), pick("123")))
        event = {"args": self._object(arguments), "name": self._text(NAMES), "ph": '"X"'}
        event |= {"pid": self._either(pid, ODD_IDS), "tid": self._either(tid, ODD_IDS), "ts": self._time(start, whole)}
        if not is_simulator:
            event["cat"] = self._text(["kernel", "cpu_op", ""] if self.dialect == "torch" else ["a", "b"])
        own_id = {"id": self._either(pick([str(serial), f'"intra_{serial}"']), ODD_IDS)}
        later = {"ts": self._time(start + pick([0.25, 3]), whole)}
        kind = pick(["X"] * 5 + ["BE", "sf", "be", "i", "C", "bound"])
        if kind in ("X", "bound"):
            bound = {"bind_id": str(serial // 9), pick(["flow_in", "flow_out"]): "true"} if kind == "bound" else {}
            return [event | {"dur": self._time(self._random.random() * 2)} | bound]
        return [event | own_id | {"ph": f'"{phase}"'} | times for phase, times in zip(kind, ({}, later), strict=False)]
