import pytest

from support.network import CONDITIONS, simulate


@pytest.mark.parametrize("conditions", CONDITIONS)
def test_no_network_makes_a_wrong_call_where_arrival_order_would(conditions):
    results = simulate(CONDITIONS[conditions], draws=400, seed=7)
    assert (results.ours.wrong, results.outside_bound) == (0, 0)
    assert results.arrival.wrong > 20


def test_twelve_milliseconds_are_called_on_ordinary_wifi():
    results = simulate(CONDITIONS["GPIO cups on two hubs"], draws=1500, seed=7)
    assert sum(results.called_at_12_ms) >= 0.99 * len(results.called_at_12_ms)
    assert results.ours.error_ms(99) <= 1.2
