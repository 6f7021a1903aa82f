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

QList<QKeySequence> Keymap::keysOf(const Command& command) const
{
    const QStringList given = m_preset == Blender ? command.blender.value_or(command.keys) : command.keys;
    const QStringList texts = m_changes[m_preset].value(command.id, given).toStringList();
    return {texts.begin(), texts.end()};
}

QStringList Keymap::bind(const Command& command, const QList<QKeySequence>& keys, std::span<const Command> all)
{
    QStringList losers;
    for (const Command& other : all) {
        QList<QKeySequence> kept = keysOf(other);
        if (other.id != command.id && other.scope == command.scope
            && kept.removeIf([&](const QKeySequence& key) { return keys.contains(key); }) > 0) {
            m_changes[m_preset][other.id] = textsOf(kept, QKeySequence::PortableText);
            losers << other.plainLabel();
        }
    }
    m_changes[m_preset][command.id] = textsOf(keys, QKeySequence::PortableText);
    return losers;
}

void Keymap::reset(const Command& command, std::span<const Command> all)
{
    m_changes[m_preset].remove(command.id);
    bind(command, keysOf(command), all);
    m_changes[m_preset].remove(command.id);
}

QString keysText(const QList<QKeySequence>& keys)
{
    return textsOf(keys, QKeySequence::NativeText).join(",  ");
}

} // namespace keyarc
