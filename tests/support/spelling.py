"""A resolution as the tables of phrases spell it."""


def spelling_of_reading(reading):
    if reading["grain"] in ("second", "minute", "hour"):
        start, end = ((instant or "")[:16] for instant in reading["instants"].values())
        return start if reading["kind"] == "instant" else f"{start}..{end}"
    start, end = (date or "" for date in reading["range"].values())
    return start if start == end else f"{start}..{end}"


def spelling_of(resolution):
    if "range" in resolution:
        return spelling_of_reading(resolution)
    if "candidates" in resolution:
        return "ambiguous " + ", ".join(map(spelling_of_reading, resolution["candidates"]))
    return resolution["kind"] if resolution["status"] == "resolved" else resolution["status"]
