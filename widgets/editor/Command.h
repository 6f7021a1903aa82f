#pragma once

#include "core/ops/Parameter.h"

#include <QStringList>
#include <functional>
#include <optional>

namespace keyarc {

struct Operation;

/// A menu entry. Commands that edit the document are generated from the table of operations.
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
    std::function<bool()> checked; ///< Empty unless the command is a toggle.
    /// Where its shortcuts work: empty for anywhere, or a panel's scope. The focused panel's commands take priority.
    QString scope;
    std::function<QString()> subject; ///< What it would act on now, which its menu shows after the label.

    QString synonyms; ///< Other programs' names for it, which the command palette also searches.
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
