#include "core/io/scene/SceneSounds.h"

namespace keyarc::json {
namespace {

struct SoundNumber {
    const char* name;
    double SoundStrip::* member;
    double most;
};

constexpr std::array soundNumbers{SoundNumber{"from", &SoundStrip::from, limits::soundSeconds},
                                  SoundNumber{"to", &SoundStrip::to, limits::soundSeconds},
                                  SoundNumber{"volume", &SoundStrip::volume, loudestVolume},
                                  SoundNumber{"fadeIn", &SoundStrip::fadeIn, limits::soundSeconds},
                                  SoundNumber{"fadeOut", &SoundStrip::fadeOut, limits::soundSeconds}};

} // namespace

void writeSounds(Writing& writing, const Clip& clip, Json& object)
{
    for (const SoundStrip& strip : clip.sounds) {
        const SoundStrip whole{strip.sound, strip.start};
        const int index = writing.sounds.of(strip.sound.get());
        if (clip.sounds.size() == 1 && strip == whole) {
            object["sound"] = index;
            object["soundStart"] = number(strip.start);
            return;
        }
        Json own{{"sound", index}, {"start", number(strip.start)}};
        for (const SoundNumber& setting : soundNumbers) {
            if (strip.*setting.member != whole.*setting.member) {
                own[setting.name] = number(strip.*setting.member);
            }
        }
        if (strip.muted) {
            own["muted"] = true;
        }
        object["sounds"].push_back(own);
    }
}

void readSounds(const Reading& reading, Clip& clip, const Field& object)
{
    const auto startOf = [](const std::optional<Field>& start) { return start ? start->frame() : 0; };
    const double start = startOf(object.find("soundStart"));
    if (const auto sound = object.find("sound")) {
        clip.sounds.push_back({referenced(reading.sounds, *sound), start});
    }
    object.each("sounds", [&](const Field& field) {
        SoundStrip strip{.sound = referenced(reading.sounds, field.required("sound")),
                         .start = startOf(field.find("start")),
                         .muted = field.isSet("muted")};
        for (const SoundNumber& setting : soundNumbers) {
            if (const auto given = field.find(setting.name)) {
                strip.*setting.member = given->number(0, setting.most);
            }
        }
        if (strip.to != 0 && strip.to <= strip.from) {
            field.fail("\"to\" must come after \"from\"");
        }
        if (std::ssize(clip.sounds) == limits::sounds) {
            field.fail(QString("a clip may have at most %1 sounds").arg(limits::sounds));
        }
        clip.sounds.push_back(strip);
    });
}

} // namespace keyarc::json
