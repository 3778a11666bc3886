from core.live.over_time import Watch
from core.rules import Rules


def test_a_second_opinion_can_add_a_hold_and_nothing_else(checker, sea, boat):
    def reasons(rgb, objects):
        return Watch(lambda seen: objects).step(checker.inspect(rgb, Rules()), 0).result.reasons

    assert [reasons(sea, False), reasons(sea, True)] == [[], ["depth_objects"]]
    assert reasons(boat, False) == ["obstacle"]
