"""Take in the answer files one by one, so that a bad one affects nobody else."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from generator.errors import InputError
from generator.files.canvas import Gradebook
from generator.files.worksheet import Worksheet
from generator.grading.answer_files import Reader
from generator.grading.entries import Arrival, Entry, Review, Upload, Who
from generator.grading.register import Register
from generator.grading.sources import TABLES, Source, list_sources
from generator.grading.times import Readings, read_times


@dataclass
class Intake:
    worksheet: Worksheet | None = None
    gradebook: Gradebook | None = None
    marked_by_hand: list[Path] = field(default_factory=list)  # the files that gave points
    scans: list[Path] = field(default_factory=list)  # the folders that `scan` wrote
    notes: list[str] = field(default_factory=list)  # for the instructor, at once


def take_in(
    register: Register, reader: Reader, answers: Sequence[Path], marks: Sequence[Path]
) -> Intake:
    """Add every entry to the register."""
    intake, read, unread = Intake(), [], []
    with ExitStack() as zips:
        for source in list_sources(answers, marks, zips):
            try:
                content = reader.read(source)
            except InputError as error:
                if source.is_markers or source.is_scan:
                    raise
                unread.append((source, error))
                continue
            if isinstance(content, Gradebook):
                intake.gradebook = content
            elif not isinstance(content, Worksheet):
                read.append((source, content))
            elif intake.worksheet:
                paths = f"{intake.worksheet.path} and {source.path}"
                raise InputError(f"{paths} are both Moodle worksheets. Give only the newer one.")
            else:
                intake.worksheet = content
    if not read and unread:
        raise unread[0][1]
    if not read and intake.worksheet:
        raise InputError(f"{intake.worksheet.path} is Moodle's worksheet. Name the answers too.")
    if not read and intake.gradebook:
        raise InputError("That file is Canvas's gradebook. Name the answers too.")
    uploads = {
        source: _upload(source, intake.worksheet, register) for source, _ in (*read, *unread)
    }
    people = intake.worksheet.participants.values() if intake.worksheet else ()
    received = read_times((one.submitted for one in people), reader.order)
    for source, entries in read:
        _vet_points(source, entries, intake, register.reviews)
        intake.scans += [source.path.parent] * source.is_scan
        for entry in entries:
            _stamped(entry.arrival, uploads[source], received)
        register.add_all(entries, source, uploads[source])
    for source, fault in unread:
        is_table = source.path.suffix.lower() in TABLES
        arrival = _stamped(Arrival(str(source.path), is_sent=True), uploads[source], received)
        register.set_aside(source, uploads[source], arrival, str(fault), is_table)
        intake.notes += [str(fault)] * (not source.is_collected)
    if intake.worksheet:
        register.add_participants(intake.worksheet, received)
    return intake


def _stamped(arrival: Arrival, upload: Upload | None, times: Mapping[str, Readings]) -> Arrival:
    """Add what a course system says of the time."""
    if upload:
        arrival.received, arrival.is_late = times.get(upload.received), upload.is_late
        if upload.received and not arrival.received:  # the student's own time cannot stand in
            arrival.text, arrival.stated = upload.received, None
    return arrival


def _upload(source: Source, worksheet: Worksheet | None, register: Register) -> Upload | None:
    """What the file's name tells, with the identity and the time from Moodle's worksheet."""
    upload = source.upload
    if upload and upload.system == "canvas":  # answers_2027_03_01.csv has that shape by chance
        return upload if source.is_from_canvas or register.knows(upload) else None
    if not (upload and worksheet):
        return upload
    if not (one := worksheet.participants.get(upload.account)):
        raise InputError(
            f"{source.path} is from someone who is not in {worksheet.path}. Download both again "
            "from the same assignment, with no filter or group chosen."
        )
    return upload._replace(who=Who(one.id, one.email, one.name), received=one.submitted)


def _vet_points(
    source: Source, entries: list[Entry], intake: Intake, reviews: list[Review]
) -> None:
    """Points count only from a marker's file. In another that was named, they await that word."""
    if not any(entry.points for entry in entries):
        return
    if source.is_markers:
        intake.marked_by_hand.append(source.path)
        return
    cause = (
        f"The points in {source.path} were not used, since a student may have written them. "
        "If the file is a marker's, put --marks before it in the command."
    )
    reviews.append(Review("", "", "", cause, str(source.path)))
    intake.notes += [cause] * (not source.is_collected)
    for entry in entries:
        entry.points, entry.claims = [], [] if source.is_collected else entry.points
