import datetime

import pytest

from extraction.errors import InputError
from extraction.formats.facts import read_facts
from extraction.records import Fact
from extraction.slots import Kind
from tests.sample_files import as_file, make_xlsx

KB = """<knowledge_base>
<entity id="E1" name="Ada Quill (chemist)" type="PER"><facts class="Infobox Scientist">
  <fact name="birth_date">July 28, 1954 (1954-07-28) (age 54)</fact>
  <fact name="birthplace"><link entity_id="E9">Tessing</link>, <link>Ohio</link>, United States</fact>
  <fact name="spouse"><link>Bo Lund</link> (1980-1990)
Cy Young, Jr. (m. 1995)</fact>
  <fact name="children">3</fact>
  <fact name="alma_mater"><link>University of Wales, Bangor</link></fact>
  <fact name="image">quill.png</fact>
</facts><wiki_text><![CDATA[Text <b>]]></wiki_text></entity>
<entity id="E2" name="Hale &amp; Sons" type="ORG"><facts class="Infobox Company">
  <fact name="foundation">Oslo (1908)</fact>
  <fact name="location">New York, New York</fact>
  <fact name="key_people"><link>Ada Quill</link> (<link>CEO</link>)
Bo Lund, <link>Chairman</link></fact>
  <fact name="num_employees">1,150 (2008)</fact>
  <fact name="homepage">www.hale.example.com</fact>
</facts></entity>
<entity id="E9" name="Tessing" type="GPE"><facts><fact name="website">tessing.example.com</fact></facts></entity>
</knowledge_base>"""


def test_infobox_fields_become_slots():
    facts = read_facts("kb.xml", as_file(KB))

    assert {(fact.node_id, fact.name, fact.type) for fact in facts} == {
        ("E1", "Ada Quill", "PER"),
        ("E2", "Hale & Sons", "ORG"),
    }
    assert [(fact.slot, fact.value) for fact in facts] == [
        ("per:date_of_birth", "1954-07-28"),
        ("per:city_of_birth", "Tessing"),
        ("per:stateorprovince_of_birth", "Ohio"),
        ("per:country_of_birth", "United States"),
        ("per:spouse", "Bo Lund"),
        ("per:spouse", "Cy Young, Jr."),
        ("per:schools_attended", "University of Wales, Bangor"),
        ("org:date_founded", "1908-XX-XX"),
        ("org:city_of_headquarters", "New York"),
        ("org:stateorprovince_of_headquarters", "New York"),
        ("org:top_members_employees", "Ada Quill"),
        ("org:top_members_employees", "Bo Lund"),
        ("org:number_of_employees_members", "1,150"),
        ("org:website", "www.hale.example.com"),
    ]


TABLES = {
    "clean.csv": "name,slot,value\nAda,per:date_of_birth,1954-07-28\nHale,org:parents,Norhaven\n",
    "plain.csv": "Facts\r\nEntity;Type;Slot;Value\r\nAda;;Born on;28.07.1954\r\n\r\nHale;Company;Parents;Norhaven\r\n",
    "book.xlsx": make_xlsx(
        [
            ["Name", "Slot", "Value"],
            ["Ada", "date of birth", datetime.date(1954, 7, 28)],
            ["Hale", "org:parents", "Norhaven"],
        ]
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_gives_the_same_facts_however_it_was_saved(name):
    assert read_facts(name, as_file(TABLES[name])) == [
        Fact("Ada", Kind.PER, "per:date_of_birth", "1954-07-28"),
        Fact("Hale", Kind.ORG, "org:parents", "Norhaven"),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Ada,,per:date_of_birth,01/02/1954", "may have the day or the month first"),
        ("Ada,,per:age,old", "is not a whole number"),
        ("Ada,,parents,Bo", "may be org:parents or per:parents"),
        ("Ada,PER,org:website,a.org", "is not a slot of the type PER"),
        ("Ada,,per:height,180", "is not one of the 41 slots"),
    ],
)
def test_a_doubtful_row_is_refused(row, cause):
    with pytest.raises(InputError, match=f"kb.csv, line 2: .*{cause}"):
        read_facts("kb.csv", as_file(f"name,type,slot,value\n{row}\n"))
