from extraction.confidence.wording import describe_feature, reasons


def test_a_feature_names_its_slot_in_plain_words():
    assert describe_feature("slot_pipeline=per:city_of_birth|reader") == (
        "this pipeline's record on this slot (born in (city), reader)"
    )


def test_features_that_mean_the_same_are_one_reason():
    contributions = [("rival=stronger", -1.0), ("best_stated=news", 0.75), ("stated=per:age", 0.5)]

    assert reasons(contributions) == [
        ("how sure the neural reader is that the sentence states it", 1.25),
        ("another value competes for this single-valued slot", -1.0),
    ]
