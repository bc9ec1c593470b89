"""Intel PT without the hardware.

`path` single-steps a program to learn what it really does. `machine` deals its threads out to CPUs and
encodes what each CPU would have written, with `packets`. `perf_data` wraps that as perf record would.
`checks` holds ktape's events to the truth.
"""

import pytest

pytest.register_assert_rewrite("pt_oracle.checks")
