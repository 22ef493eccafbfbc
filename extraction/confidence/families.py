"""The families of features, each with its meaning in plain words. A feature is `family` or `family=value`."""

# Li and Grishman's Table 2, in its order.
TABLE_2 = {
    "slot_name": "the slot",
    "slot_response_length": "the value's length in words, for this slot",
    "name_response_slot": "the slot takes a name",
    "pipeline_name": "the pipeline that proposed it",
    "pipeline_precision": "how often this pipeline is right",
    "pipeline_recall": "how much this pipeline finds",
    "pipeline_fmeasure": "this pipeline's F-measure",
    "sent_contain_QR": "the sentence has the entity's full name",
    "sent_contain_ExQR": "the sentence has the entity by a short name or a pronoun",
    "dpath_length": "the grammatical distance between entity and value",
    "shortest_dpath": "the grammatical link between entity and value",
    "NE_boolean": "the value is tagged as a person or organisation",
    "NE_margin": "how sure the tagger is of the value's name",
    "n-gram": "the words around the entity or the value",
    "genre": "the kind of document",
    "query_doc_num": "how many documents name the entity",
    "response_doc_num": "how many documents hold the value",
    "co-occur_doc_num": "how many documents hold both",
    "cond_prob_givenQ": "how often the entity's documents hold the value",
    "cond_prob_givenR": "how often the value's documents name the entity",
    "mutual_info": "how strongly entity and value go together in the corpus",
}

FURTHER: dict[str, str] = {}


def family(feature: str) -> str:
    return feature.partition("=")[0]
