from labeling.claims import LAPSES_AFTER_S, Claims


def test_a_photo_is_handed_to_one_tab_until_that_has_moved_on_left_or_gone_quiet():
    now_s = [0]
    claims = Claims(lambda: now_s[0])

    def take(tab, photos):
        return claims.take_first_free(photos, tab=tab, who=tab.title())

    assert [take("ann", "ab"), take("bo", "ab"), take("cy", "ab")] == ["a", "b", None]
    assert take("ann", "c") == "c"
    claims.keep("a", tab="ann", who="Ann")  # It was sent before she moved on.
    assert take("cy", "ac") is None
    claims.keep("c", tab="ann", who="Ann")
    assert take("cy", "ca") == "a"
    assert claims.keep("c", tab="bo", who="Bo") == ["Ann"]
    claims.give_up(tab="cy")
    assert take("di", "ca") == "a"
    now_s[0] = LAPSES_AFTER_S + 1
    assert take("cy", "c") == "c"
