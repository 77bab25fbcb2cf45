"""Standard MIDI Files, beside mido."""

import io
import json

import mido
from kit import DECODE, SAMPLES, assigned, encoded, run, tree
from mido import Message, MetaMessage, MidiFile, MidiTrack


def samples():
    conductor = [
        MetaMessage("track_name", name="Chord"),
        MetaMessage("set_tempo", tempo=400_000),
        MetaMessage("time_signature", numerator=3, denominator=8),
        MetaMessage("key_signature", key="Dm"),
    ]
    notes = [
        Message("sysex", data=[0x7E, 0x7F, 0x09, 0x01]),
        Message("program_change", channel=2, program=19),
        *(
            Message("note_on", channel=2, note=note, velocity=90, time=10)
            for note in (62, 65, 69)
        ),
        Message("pitchwheel", channel=2, pitch=-1000, time=200),
        Message("control_change", channel=2, control=123, value=0, time=20_000),
    ]
    out = io.BytesIO()
    MidiFile(
        type=1, ticks_per_beat=96, tracks=[MidiTrack(conductor), MidiTrack(notes)]
    ).save(file=out)
    return {"chord.mid": out.getvalue()}


def test_values():
    ours, theirs = tree("midi/chord.mid"), MidiFile(SAMPLES / "midi/chord.mid")
    assert ours["header"]["ticks_per_quarter_note"] == theirs.ticks_per_beat
    assert ours["chunks"][0]["events"][1]["value"] == theirs.tracks[0][1].tempo
    events = ours["chunks"][1]["events"]
    assert events[-1]["time"] == sum(message.time for message in theirs.tracks[1])
    assert "status" not in events[3], "mido writes running status"
    notes = [
        (event["channel"], event["key"])
        for event in events
        if event["message"] == "note_on"
    ]
    assert notes == [
        (message.channel, message.note)
        for message in theirs.tracks[1]
        if message.type == "note_on"
    ]
    assert events[5]["value"] - 0x2000 == theirs.tracks[1][5].pitch


def test_it_is_written_from_nothing():
    given = json.dumps(tree("midi/chord.mid")).encode()
    assert run(DECODE, "encode", "-", "--schema", "midi", "-o", "-", given=given) == samples()["chord.mid"]


def test_a_longer_name_and_a_longer_wait():
    edited = assigned(
        "midi/chord.mid",
        "chunks[0].events[0].value=A longer name",
        "chunks[1].events[3].delta_time=300",
    )
    tracks = mido.MidiFile(file=io.BytesIO(edited)).tracks
    assert (tracks[0].name, tracks[1][3].time, tracks[1][4].note) == (
        "A longer name",
        300,
        69,
    )


def test_a_new_note_and_a_new_track():
    values = tree("midi/chord.mid")
    values["chunks"][1]["events"].insert(
        5, {"delta_time": 1, "key": 74, "velocity": 50}
    )
    values["chunks"].append(
        {
            "events": [
                {"delta_time": 0, "status": 0xFF, "type": "end_of_track", "value": ""}
            ]
        }
    )
    tracks = mido.MidiFile(file=io.BytesIO(encoded("midi/chord.mid", values))).tracks
    assert (len(tracks), tracks[1][5].note, tracks[1][5].channel) == (3, 74, 2)
