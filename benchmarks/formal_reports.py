"""Write 100 invented railway occurrence notices with their true records: python formal_reports.py FOLDER

One report an incident, in prose and labelled fields, with other dates, places, codes and organisations to
mislead. They are made from templates, so they are easier than real notices.
"""

import csv
import json
import random
import sys
from datetime import date, timedelta
from pathlib import Path

TOWNS = {
    "Alberta": "Hinton Wainwright Irma Vegreville Bassano Edson Leduc Camrose",
    "Ontario": "Gogama Hornepayne Brockville Cobourg Ignace Kenora Sarnia Napanee",
    "Manitoba": "Ponton Rivers Brandon Virden Dauphin Thompson",
    "Quebec": "Joliette Charny Senneterre Drummondville Coteau Farnham",
    "Saskatchewan": "Guernsey Landis Melville Biggar Wynyard Estevan",
    "British Columbia": "Revelstoke Lytton Golden Kitwanga Cranbrook Terrace",
}
PLACES = [(town, province) for province, towns in TOWNS.items() for town in towns.split()]
OWNERS = "Norland Kestrel Tamarack Borealis Aldous Whitlow Marlin Corvane Redfern Sable Halvard Quill".split()

# Each list holds the wordings of one sentence; an empty one leaves it out.
SENTENCES = [
    ["", "", "Main-track derailment\n\n", "Released {later}\n\n", "Occurrence {file}\n\n"],
    [
        "On {date}, at about {time} local time, {railway} freight train {train} derailed {cars} cars "
        "at Mile {mile} of the {town2} Subdivision, near {town}, {province}.",
        "{railway} train {train} left the rails outside {town}, {province}, at {time} on {date}. "
        "In all, {cars} cars derailed.",
        "Early on {date}, {cars} cars of a train operated by {railway} overturned close to {town}, "
        "{province}. The crew of train {train} raised the alarm at {time}.",
        "A derailment involving {cars} cars took place in {town}, {province}, on {date} at {time}. "
        "The train, designated {train}, belonged to {railway}.",
        "While proceeding westward from {town2} at {speed} mph on {date}, train {train} of {railway} went "
        "into emergency braking at {time}. It stopped 2 miles east of {town}, {province}, with {cars} cars "
        "derailed.",
        "The Board has sent investigators to {town}, {province}, following an accident on {date}. "
        "At approximately {time}, {railway} reported that {cars} cars in train {train} had derailed.",
        "Date: {date}\nTime: {time}\nLocation: {town}, {province}\nRailway: {railway}\nTrain: {train}\n"
        "Cars derailed: {cars}\n\nA broken rail was found at the site.",
    ],
    [
        "",
        "The train consisted of 3 locomotives and {length} cars, and weighed {tons} tons.",
        "It had departed {town2}, {province2}, on {earlier}, destined for {town3}.",
        "Lead locomotive {unit} was built by General Electric in {built}.",
    ],
    [
        "",
        "About {litres} litres of diesel were released.",
        "Two tank cars loaded by {shipper} were breached and spilled {litres} litres of product.",
        "Responders estimated the spill at {litres} litres.",
    ],
    ["There were no injuries.", "One crew member was taken to hospital in {town3}.", ""],
    ["\n\n"],
    [
        "",
        "On {earlier}, {contractor} had tested the rail and found no defects.",
        "The track was last inspected on {earlier}, as Rule {rule} requires.",
        "A hot box detector at Mile {mile2} had raised no alarm at {time2}.",
    ],
    [
        "",
        "On {later}, Transport Canada issued Order {order}, which limits speed to 25 mph.",
        "The line reopened on {later} at {time2}.",
        "A similar accident occurred near {town3}, {province3}, in {built}.",
    ],
    [
        "The investigation is filed as {file}.",
        "\nFile number: {file}",
        "Investigation {file} is continuing.",
        "Enquiries should quote reference {file}.",
    ],
]
GOLD = ("date", "time", "town", "province", "railway", "train", "cars", "litres", "file")


def incident(draw: random.Random) -> tuple[dict[str, str], date]:
    day = date(2010, 1, 1) + timedelta(draw.randrange(4500))
    style = draw.choice(["%d %B %Y", "%d %B %Y", "%B %d, %Y"])
    facts = {
        "date": day.strftime(style),
        "earlier": (day - timedelta(draw.randint(1, 40))).strftime(style),
        "later": (day + timedelta(draw.randint(2, 300))).strftime(style),
        "railway": f"{draw.choice(OWNERS)} {draw.choice(['Railway', 'Rail', 'Northern Railway Company'])}",
        "shipper": f"{draw.choice(OWNERS)} Petroleum Ltd.",
        "contractor": f"{draw.choice(OWNERS)} Track Services Inc.",
        "train": draw.choice(["M{}-{:02}", "{}-{:02}", "Q{}51-{:02}"]).format(
            draw.randint(100, 999), day.day
        ),
        "file": f"R{day:%y}{draw.choice('CDEHTVW')}{draw.randint(1, 300):04}",
        "order": f"MO {day:%y}-{draw.randint(1, 20):02}",
        "litres": f"{draw.randint(2, 900) * 100:,}",
        "tons": f"{draw.randint(4000, 19000):,}",
    }
    ranges = {"cars": (2, 40), "length": (60, 180), "speed": (10, 60), "unit": (2200, 9900)}
    ranges |= {"built": (1990, 2009), "rule": (100, 140)}
    facts |= {name: str(draw.randint(*bounds)) for name, bounds in ranges.items()}
    for suffix, (town, province) in zip(("", "2", "3"), draw.sample(PLACES, 3), strict=True):
        clock = draw.choice(["{:02}:{:02}", "{:02}{:02}"]).format(draw.randrange(24), draw.randrange(60))
        facts |= {f"town{suffix}": town, f"province{suffix}": province, f"time{suffix}": clock}
        facts[f"mile{suffix}"] = f"{draw.uniform(1, 250):.1f}"
    return facts, day


def main(folder: Path) -> None:
    draw, reports, records = random.Random(0), [], [("incident_id", "column", "answers", "stated")]
    for number in range(100):
        facts, day = incident(draw)
        name = f"notice-{number:03}"
        text = " ".join(filter(None, map(draw.choice, SENTENCES))).format(**facts)
        text = text.replace(" \n", "\n").replace("\n ", "\n")
        reports.append(json.dumps({"doc_id": name, "incident_id": name, "text": text}))
        answers = facts | {"date": f"{facts['date']}|{day}"}
        records += [(name, column, answers[column], str(int(facts[column] in text))) for column in GOLD]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "documents.jsonl").write_text("\n".join(reports) + "\n", encoding="utf-8")
    with (folder / "gold_records.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(records)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
