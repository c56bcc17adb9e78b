import pytest

from implicata.text.readers.language import is_foreign

FOREIGN = {
    "de": "Die Zwiebeln schälen und in feine Würfel schneiden. Das Öl in einer Pfanne erhitzen und die "
    "Zwiebeln darin anbraten. Mit Salz und Pfeffer würzen.",
    "fr": "Épluchez les oignons et coupez-les en dés. Faites chauffer le beurre dans une poêle, puis ajoutez "
    "les oignons et laissez cuire dix minutes.",
    "es": "Un avión con cuarenta personas a bordo se estrelló el martes cerca de la capital, según dijeron "
    "las autoridades del aeropuerto.",
    "it": "Portare a ebollizione una pentola di acqua salata. Cuocere la pasta per dieci minuti, scolarla "
    "e condirla con il sugo di pomodoro.",
    "nl": "Snijd de ui in kleine stukjes en bak ze in een pan met een beetje boter of olie. Voeg daarna het "
    "gehakt toe en roer alles goed door.",
    "fi": "Kuori sipulit ja leikkaa ne pieniksi kuutioiksi. Kuumenna öljy pannulla ja lisää sipulit. Mausta "
    "suolalla ja pippurilla, ja anna kypsyä hetki.",
    "ru": "Очистите лук и нарежьте его мелкими кубиками. Разогрейте масло на сковороде и обжарьте лук до "
    "золотистого цвета.",
    "zh": "把洋葱去皮切成小块。在锅里把油加热，然后放入洋葱炒至金黄色。加入盐和胡椒调味，再煮十分钟。"
    "最后把面条放进锅里搅拌均匀，盛到碗里就可以吃了。",
}
ENGLISH = [
    "Drain pasta.",
    "Drain pasta. Grate parmesan. Slice mozzarella. Dice pancetta. Fry pancetta. Add passata. Stir. "
    "Season. Serve al dente. Garnish: basil, oregano.",
    "Add 5 µl Taq, 2 µl dNTP, 10 µl H2O. Vortex 10 s. Spin 1 min at 13,000 rpm. Incubate 30 min at 37 °C. "
    "Elute DNA in 50 µl TE. Repeat PCR. Load gel. Run 40 min. Image gel under UV.",
    "José Ramírez, São Paulo; Zoë Müller, Zürich; François Lefèvre, Orléans: three passengers killed in "
    "Tuesday's crash near Málaga.",
    "Preheat oven. Whisk crème fraîche, purée, jalapeño. Sauté onions. Flambé bananas. Fold egg whites "
    "gently. Bake soufflé twenty minutes. Serve warm.",
]


@pytest.mark.parametrize("case", [str, str.upper])
@pytest.mark.parametrize("language", FOREIGN)
def test_other_languages_are_foreign(language, case):
    assert is_foreign(case(FOREIGN[language]))


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
@pytest.mark.parametrize("text", ENGLISH)
def test_terse_english_is_english(text, case):
    assert not is_foreign(case(text))


def test_short_texts_are_not_judged():
    assert not is_foreign("Die Zwiebeln schälen.")


def test_a_manual_in_several_languages_is_kept_for_its_english_part():
    english = "Open the door and take the filter out of the drum. " * 60
    assert not is_foreign(FOREIGN["de"] * 20 + FOREIGN["fr"] * 20 + english + FOREIGN["es"] * 20)
