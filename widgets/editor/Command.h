#pragma once

#include "core/ops/Parameter.h"

#include <QStringList>
#include <functional>
#include <optional>

namespace keyarc {

struct Operation;

/// An entry of the menus. Those that edit are made from the table of operations.
struct Command {
    QString id; ///< Also the name of its icon, if there is one.
    QString label;
    /// "Key" or "Key/Tangent". Within a menu, commands stand in ascending groups, with a line between groups.
    QString menu;
    int group = 0;
    QStringList keys;                   ///< In the Maya keymap.
    std::optional<QStringList> blender; ///< Its keys in the Blender keymap, where they differ.
    QString help;
    std::function<void()> run;
    std::function<bool()> enabled; ///< Empty for always.
    std::function<bool()> checked; ///< Empty unless it is a switch.
    /// Where its keys work: empty for anywhere, or the scope of the panel that has the focus, which wins.
    QString scope;
    std::function<QString()> subject; ///< What it would act on now, which its menu shows after the label.

    QString synonyms; ///< Other programs' words for it, which the palette also finds.
    const Operation* operation = nullptr;
    /// The operation's arguments that only the window knows, such as where the view looks from. May be empty.
    std::function<Arguments()> arguments;

    /// The label without a mnemonic or an ellipsis.
    [[nodiscard]] QString plainLabel() const { return QString(label).remove('&').remove(u'…'); }
    /// "Key ▸ Tangent".
    [[nodiscard]] QString place() const { return QString(menu).replace('/', " ▸ "); }
    [[nodiscard]] bool isEnabled() const { return !enabled || enabled(); }
};

} // namespace keyarc
