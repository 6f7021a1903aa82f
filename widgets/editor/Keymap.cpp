#include "widgets/editor/Keymap.h"

#include <QSettings>
#include <algorithm>

namespace keyarc {
namespace {

const QStringList presetNames{"maya", "blender"};

QStringList textsOf(const QList<QKeySequence>& keys, QKeySequence::SequenceFormat format)
{
    QStringList texts;
    std::ranges::transform(keys, std::back_inserter(texts),
                           [&](const QKeySequence& key) { return key.toString(format); });
    return texts;
}

} // namespace

Keymap::Keymap()
{
    const QSettings settings;
    m_preset = settings.value("keymap").toString() == presetNames[Blender] ? Blender : Maya;
    for (const Preset preset : {Maya, Blender}) {
        m_changes[preset] = settings.value("shortcuts/" + presetNames[preset]).toMap();
    }
}

void Keymap::save() const
{
    QSettings settings;
    settings.setValue("keymap", presetNames[m_preset]);
    for (const Preset preset : {Maya, Blender}) {
        settings.setValue("shortcuts/" + presetNames[preset], m_changes[preset]);
    }
}

QList<QKeySequence> Keymap::presetKeysOf(const Command& command) const
{
    const QStringList texts = m_preset == Blender ? command.blender.value_or(command.keys) : command.keys;
    return {texts.begin(), texts.end()};
}

QList<QKeySequence> Keymap::keysOf(const Command& command) const
{
    const QStringList texts = m_changes[m_preset].value(command.id).toStringList();
    return isChanged(command) ? QList<QKeySequence>(texts.begin(), texts.end()) : presetKeysOf(command);
}

QStringList Keymap::bind(const Command& command, const QList<QKeySequence>& keys, std::span<const Command> all)
{
    QList<QKeySequence> freed = keysOf(command);
    freed.removeIf([&](const QKeySequence& key) { return keys.contains(key); });
    QStringList losers;
    for (const Command& other : all) {
        if (other.id == command.id || other.scope != command.scope) {
            continue;
        }
        QList<QKeySequence> kept = keysOf(other);
        if (kept.removeIf([&](const QKeySequence& key) { return keys.contains(key); }) > 0) {
            losers << other.plainLabel();
        }
        std::ranges::copy_if(presetKeysOf(other), std::back_inserter(kept),
                             [&](const QKeySequence& key) { return freed.contains(key); });
        assign(other, kept);
    }
    assign(command, keys);
    return losers;
}

void Keymap::assign(const Command& command, const QList<QKeySequence>& keys)
{
    if (std::ranges::is_permutation(keys, presetKeysOf(command))) {
        m_changes[m_preset].remove(command.id);
    } else {
        m_changes[m_preset][command.id] = textsOf(keys, QKeySequence::PortableText);
    }
}

void Keymap::reset(const Command& command, std::span<const Command> all)
{
    bind(command, presetKeysOf(command), all);
}

QString keysText(const QList<QKeySequence>& keys)
{
    return textsOf(keys, QKeySequence::NativeText).join(",  ");
}

} // namespace keyarc
