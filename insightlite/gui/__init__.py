"""The window: the only package that imports Qt."""

import os

# pyqtgraph would take another binding first if one is installed.
os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
