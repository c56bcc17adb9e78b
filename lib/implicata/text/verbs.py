"""English words that give commands, for the cases that a parser cannot settle from the sentence alone."""

import re

# These also name a substance or a part, so they may be a subject ("Water boils") or one of a list of things.
THINGS = frozenset(
    """air batter bolt bottle box bread brown buffer butter cable cap chip clamp clip cloth colour color
    cream crumb dish display dust file film filter flour foam frost fuel gas glue grease ground heat hose
    ice juice label lamp level light line load milk nail number oil paint pan paper pepper pin pipe plant
    plate plug polish pot power pressure pump salt sample sand sauce screw seal seed smoke soap solder spice
    spring steam stock sugar switch tape test thread time tube wash water wax wire zest pellet aliquot stain
    dye culture gel blot block control spot mark record list email print image program code key""".split()
)
COMMANDS = THINGS | frozenset(
    """add adjust agitate aim align allow apply arrange ask assemble attach avoid back bag bake balance
    baste be beat begin bend bind blanch bleed blend blitz blow boil braise break brew bring broil browse
    brush buff build burn bury buy call carry carve catch centre center centrifuge change charge check chill
    choose chop clean clear click climb close coat collect comb combine compare complete compress configure
    confirm connect consult contact continue convert cook cool copy core count cover crack crank crimp crop
    cross crumble crush cube cure cut dab decant decide delete denature dial dice dig digest dilute dip
    disable discard dispense dispose dissolve distribute divide do dollop dot double download drag drain
    drape draw dredge dress drill drink drip drive drizzle drop dry dump dunk eat edit eject elute empty
    enable engage enjoy ensure enter erase examine exit expand export expose extend extract fasten feed
    fetch fill find finish fit fix flake flick flip fluff flush fold follow force form freeze froth fry
    garnish gather get give glaze go grab grate grill grind grip grow guide halve hammer hand handle hang
    harvest hit hold hook hover immerse import inject insert inspect install invert iron join keep kick
    knead knit knock ladle launch lay layer lean leave let lift link listen lock log look loop lower lyse
    maintain make mash massage match measure melt merge microwave mince mist mix modify monitor mop mould
    mold mount move mow nestle note nudge observe obtain open order pack park pass paste pat pause peel
    perform pick pierce pile pinch pipet pipette place plunge poach point poke pop position pound pour
    practise practice prepare press prick prime proceed process prop prune pry pull pulse punch puree purée
    purge push put quarter quit raise rake reach read reduce release remember remove repeat replace reserve
    rest restore return reverse rinse rip roast rock roll route rub run saute sauté save saw scald scan
    scatter scoop score scramble scrape scroll scrub sear search season seat secure see select send separate
    serve set sew shake shape share shave shift shred shut sieve sift sign sink simmer sit skewer skim skin
    skip slice slide slip smash smear smooth snap snip soak sort sow spin splash split sponge spoon spray
    spread sprinkle squash squeeze stack stand staple start stay steep step stew stick stir stitch stop
    store strain stretch strike strip stuff submerge submit suspend swap sweat sweep swipe swirl syringe
    take tap taste tear tell thaw thin throw tick tie tilt tip toast toggle top torque toss touch tow trace
    transfer treat trim try tuck tug tune turn twist type upload use vacuum vent view visit vortex wait walk
    warm watch wear weigh weld wet whip whisk whizz wiggle wind wipe withdraw work wrap wring write zip
    zoom""".split()
)
# What things do by themselves: "Ice melts", "Light flashes".
HAPPENINGS = frozenset(
    """appear beep become blink boil build burn change collect come condense contain cool cause dissolve
    drain drip drop dry enter escape evaporate expand fail fall flash flow freeze froth get give go harden
    help indicate keep last leak look make mean melt need remain return rise run settle show start stay stop
    take tend thicken turn vary whip work""".split()
)
DERIVED = re.compile(r"(?:re|un|de|pre|dis|over|\w+-)(\w{3,})")
VERB_ENDING = re.compile(r"\w{3,}(?:[^l]ate|ulate|ize|ise|ify|[tshfkp]en)")
NO_VERBS = frozenset("kitchen chicken precise otherwise appropriate delicate often".split())


def can_command(word: str) -> bool:
    """Whether a lower-case word is known as a verb, or built like one."""
    if word in COMMANDS:
        return True
    derived = DERIVED.fullmatch(word)
    return bool(
        (derived and derived[1] in COMMANDS) or (VERB_ENDING.fullmatch(word) and word not in NO_VERBS)
    )


def happens(word: str) -> bool:
    """Whether a word is a happening in the third person."""
    return word.endswith("s") and not HAPPENINGS.isdisjoint({word[:-1], word[:-2], word[:-3] + "y"})
