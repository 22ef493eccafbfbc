"""The neural reader. It runs on onnxruntime; extraction.training.reader makes its weights."""

import os

# Otherwise importing onnxruntime starts a thread that reports usage to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
