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

FURTHER = {
    "slot_pipeline": "this pipeline's record on this slot",
    "slot_genre": "this slot in this kind of document",
    "pattern": "the pattern that matched",
    "companion": "the value is listed with the one that matched",
    "alternate_name": "how the name differs",
    "inferred": "it follows from another fact",
    "pipeline_score": "the pipelines' own scores",
    "stated": "how sure the neural reader is that the sentence states it",
    "implied": "how sure the neural reader is that the passage implies it",
    "entity_mention": "how the sentence refers to the entity",
    "value_mention": "how the sentence refers to the value",
    "value_kind": "the type of the value",
    "value_source": "how the value was recognised",
    "value_word": "the value's last word",
    "modality": "the statement is not plainly asserted",
    "proposed_by": "which pipelines find it in this passage",
    "best_pipeline_score": "a pipeline's score for this passage",
    "best_stated": "how sure the neural reader is that this passage states it",
    "best_implied": "how sure the neural reader is that the document implies it",
    "documents_agreeing": "how many documents give this value",
    "sentences_agreeing": "how many sentences give this value",
    "rival": "another value competes for this single-valued slot",
    "same_value": "the value is proposed for another slot too",
    "ends_before_it_begins": "the dates would put the end before the beginning",
    "other_document": "the document is not the query's own, and may be about a namesake",
    "document": "how the document compares with the query's own",
    "flag": "a problem with the imported response",
}

# These say nothing about a pipeline that the model has not met.
PIPELINE_SPECIFIC = frozenset(
    {*(name for name in TABLE_2 if name.startswith("pipeline_")), "slot_pipeline", "pattern", "companion"}
    | {"alternate_name", "inferred", "stated", "implied", "pipeline_score", "proposed_by"}
    | {"best_pipeline_score", "best_stated", "best_implied"}
)


def family(feature: str) -> str:
    return feature.partition("=")[0]
