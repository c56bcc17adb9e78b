from implicata.schema.values.people import learn_person_nouns
from implicata.schema.values.syntax import Syntax


def counted(verb, noun):
    return f"They/PRP/2/nsubj {verb}/VBD/0/root 12/CD/4/nummod {noun}s/NNS/2/obj/{noun}"


def test_a_noun_with_the_verbs_of_people_is_learned(frozen):
    sentences = [counted("evicted", "resident"), counted("evicted", "tenant"), counted("sold", "flat")]
    assert learn_person_nouns(Syntax(frozen(*sentences * 5))) == {"tenant"}
    assert learn_person_nouns(Syntax(frozen(*sentences))) == set()


def test_a_noun_in_lists_of_people_is_learned(frozen):
    pair = "12/CD/2/nummod {0}s/NNS/0/root/{0} and/CC/5/cc 2/CD/5/nummod {1}s/NNS/2/conj/{1}".format
    sentences = [pair("tenant", "visitor"), pair("flat", "shop")]
    assert learn_person_nouns(Syntax(frozen(*sentences * 5))) == {"tenant"}
