import numpy as np

from explorer.tabs.result_cache import CACHE_BYTES, call_key, computed_once, recall


def test_results_are_kept_up_to_a_total_size():
    sizes = [CACHE_BYTES // 8 // 4 + extra for extra in range(5)]  # each just over a quarter
    arrays = [computed_once(np.zeros, size) for size in sizes]
    kept = [bool(recall(call_key(np.zeros, size))) for size in sizes]
    assert kept == [False, False, True, True, True]
    assert computed_once(np.zeros, sizes[-1]) is arrays[-1]
