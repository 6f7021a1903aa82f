#pragma once

#include "widgets/editor/Command.h"

#include <QKeySequence>
#include <QVariantMap>
#include <span>

namespace keyarc {

/// Which keys run which commands: a preset, and the user's own changes to each preset.
class Keymap {
public:
    enum Preset { Maya, Blender };

    /// From the user's settings.
    Keymap();
    void save() const;

    [[nodiscard]] Preset preset() const { return m_preset; }
    void setPreset(Preset preset) { m_preset = preset; }

    [[nodiscard]] QList<QKeySequence> keysOf(const Command& command) const;
    [[nodiscard]] bool isChanged(const Command& command) const { return m_changes[m_preset].contains(command.id); }

    /// Sets the command's shortcuts to `keys`, and removes them from the other commands of `all` in the same scope.
    /// Returns the labels of the commands that lost one. A shortcut that is freed returns to the command that has it in
    /// the preset.
    QStringList bind(const Command& command, const QList<QKeySequence>& keys, std::span<const Command> all);
    /// Restores the preset's shortcuts, removing them from any other command that has them.
    void reset(const Command& command, std::span<const Command> all);
    void resetAll() { m_changes[m_preset].clear(); }

private:
    [[nodiscard]] QList<QKeySequence> presetKeysOf(const Command& command) const;
    void assign(const Command& command, const QList<QKeySequence>& keys);

    Preset m_preset = Maya;
    std::array<QVariantMap, 2> m_changes; ///< For each preset, lists of keys by command id.
};

/// "Ctrl+Z, Ctrl+Y".
[[nodiscard]] QString keysText(const QList<QKeySequence>& keys);

} // namespace keyarc
