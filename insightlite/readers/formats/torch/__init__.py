"""PyTorch's traces, whatever the device: Kineto's, torch_gcu's and torch_npu's."""
