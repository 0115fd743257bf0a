"""The ONNX Runtime session that every policy runs on."""

import onnxruntime


def create_session(model: bytes) -> onnxruntime.InferenceSession:
    """Load an ONNX model on one thread: a thread pool spins, and gains nothing at this size."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
