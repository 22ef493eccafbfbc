"""Training the neural reader. It needs the `train` extra."""

import extraction.reader  # noqa: F401  It must come before onnxruntime, whose telemetry it turns off.
