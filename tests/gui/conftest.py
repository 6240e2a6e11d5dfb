import gc

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, Qt

from insightlite.gui.shell.window import MainWindow
from insightlite.support.settings import SettingsFile
from tests.helpers.profiles import write_container
from tests.helpers.window import User

SOURCE = "\n".join(f"step{number}(); // <b>line</b> {number}" for number in range(1, 201))
KERNEL = """
core0.veccore0
  SCALAR     0   100  ADD        k.cpp:10
  SCALAR   100   400  ST         LIB/print.h:3 LIB/print.h:9 k.cpp:150 | XD:X1=0x40,<i>
  MTE2     100   600  MOV_IN     LIB/copy.h:7 k.cpp:20
  MTE2     600   610  SET_FLAG   LIB/queue.h:1 k.cpp:21
  VECTOR   200   610  WAIT_FLAG  LIB/queue.h:2 k.cpp:30
  VECTOR   610  1000  VADD       LIB/add.h:4 other.h:2 k.cpp:31
core0.veccore1
  VECTOR     0   100  VMUL       k.cpp:40
core1.veccore0
  SCALAR     0    20  MOV        /build/auto_gen/wrap.cpp:1
"""


@pytest.fixture
def start(qtbot):
    """Starts a window on the stored settings, as the program does."""
    windows = []

    def start(context=None):
        windows.append(window := MainWindow(SettingsFile.of_user(), context))
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(1366, 768)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return User(qtbot, window)

    yield start
    for window in windows:
        window.close()
        window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()


@pytest.fixture
def kernel(tmp_path):
    return write_container(tmp_path / "kernel", KERNEL, {"k.cpp": SOURCE, "other.h": "// one\nAdd();\n"}).parent


@pytest.fixture
def user(start, kernel):
    return start().open(kernel)
