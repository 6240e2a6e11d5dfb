"""Graphs of tasks on cores: what each waited for, the critical path, floors and replay."""
