#include "core/io/Files.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

/// The one that "sound" names or else, of those that have begun by the playhead, the latest.
int chosenSound(const Query& query)
{
    const std::vector<SoundStrip>& sounds = query.editor.clip().sounds;
    if (query.has("sound")) {
        if (query.integer("sound") > std::ssize(sounds)) {
            throw Error(
                QString("There is no sound %1: the clip has %2").arg(query.integer("sound")).arg(sounds.size()));
        }
        return query.integer("sound") - 1;
    }
    const auto distance = [now = query.editor.frame()](const SoundStrip& strip) {
        return std::pair(strip.start > now, std::abs(strip.start - now));
    };
    return static_cast<int>(std::ranges::min_element(sounds, {}, distance) - sounds.begin());
}

void addSound(Call& call)
{
    const InputFile file = call.file();
    std::shared_ptr<const Sound> sound = file.sound ? file.sound : loadSound(file.path);
    // A file that is added again is saved once.
    for (const Shared<Clip>& clip : call.document.clips) {
        for (const SoundStrip& strip : clip->sounds) {
            sound = strip.sound->name == sound->name && strip.sound->bytes == sound->bytes ? strip.sound : sound;
        }
    }
    call.editClip().sounds.push_back({sound, call.number("start")});
}

void proposeSound(const Query& query, Form& form)
{
    const SoundStrip& strip = query.editor.clip().sounds[chosenSound(query)];
    form.help = QString("Place, trim and fade “%1”. Trims count from the start of its file.").arg(strip.sound->name);
    form["start"].value = strip.start;
    form["trim_in"].value = strip.from;
    form["trim_out"].value = strip.to;
    form["volume"].value = strip.volume;
    form["fade_in"].value = strip.fadeIn;
    form["fade_out"].value = strip.fadeOut;
    form["muted"].value = strip.muted;
}

void editSound(Call& call)
{
    SoundStrip& strip = call.editClip().sounds[chosenSound(call)];
    strip = {strip.sound,           call.number("start"),   call.number("trim_in"),  call.number("trim_out"),
             call.number("volume"), call.number("fade_in"), call.number("fade_out"), call.flag("muted")};
    if (strip.to != 0 && strip.to <= strip.from) {
        throw Error("The sound must be trimmed out after it is trimmed in");
    }
}

} // namespace

void declareSounds(OperationTable& table)
{
    const QString menu = "Time/Sound";
    const Need sounds{"The clip has no sound", [](const Query& query) { return !query.editor.clip().sounds.empty(); }};
    const Parameter which =
        parameter::integer("sound", "Counted from 1; by default, the one at the playhead", {}, 1, limits::sounds)
            .hidden();
    const Parameter start = parameter::frame("start", "Start frame");
    const auto atPlayhead = [](const Query& query, Form& form) { form["start"].value = query.editor.frame(); };
    const auto seconds = [](const QString& name, const QString& label, const QString& lowest = {}) {
        return parameter::number(name, label, {},
                                 {.unit = " s", .minimum = 0, .maximum = limits::soundSeconds, .lowestText = lowest});
    };

    table.push_back({.id = "sound.add",
                     .label = "Add Sound…",
                     .summary = "Add a sound at the playhead. It is saved in the scene",
                     .menu = menu,
                     .group = 3,
                     .synonyms = "audio music dialogue",
                     .parameters = {parameter::other(ParameterType::File, "file", "The sound"), start},
                     .propose = atPlayhead,
                     .run = addSound});
    table.push_back(
        {.id = "sound.edit",
         .label = "Edit Sound…",
         .summary = "Set a sound's start, trim, volume and fades",
         .menu = menu,
         .group = 3,
         .synonyms = "audio gain offset",
         .parameters = {which, start, seconds("trim_in", "Trim in"), seconds("trim_out", "Trim out", "Its end"),
                        parameter::number("volume", "Volume", {},
                                          {.decimals = 2, .unit = "×", .minimum = 0, .maximum = loudestVolume}),
                        seconds("fade_in", "Fade in"), seconds("fade_out", "Fade out"),
                        parameter::flag("muted", "Muted", {})},
         .needs = sounds,
         .propose = proposeSound,
         .run = editSound});
    table.push_back({.id = "sound.duplicate",
                     .label = "Repeat Sound Here",
                     .summary = "Add a copy of the last sound at the playhead, as for a footstep",
                     .menu = menu,
                     .group = 3,
                     .synonyms = "duplicate copy audio",
                     .parameters = {which, start.hidden()},
                     .needs = sounds,
                     .propose = atPlayhead,
                     .run = [](Call& call) {
                         SoundStrip copy = call.currentClip().sounds[chosenSound(call)];
                         copy.start = call.number("start");
                         call.editClip().sounds.push_back(copy);
                     }});
    table.push_back({.id = "sound.remove",
                     .label = "Remove Sound",
                     .summary = "Remove the sound at the playhead",
                     .menu = menu,
                     .group = 3,
                     .parameters = {which},
                     .needs = sounds,
                     .run = [](Call& call) {
                         std::vector<SoundStrip>& all = call.editClip().sounds;
                         const auto gone = all.begin() + chosenSound(call);
                         call.report = QString("Removed “%1”").arg(gone->sound->name);
                         all.erase(gone);
                     }});
}

} // namespace keyarc
