#pragma once

#include "core/base/Progress.h"
#include "widgets/controls/NumberField.h"

namespace keyarc {

struct ToolField {
    QString label;
    double value = 0;
    NumberField::Format format;
    QStringList choices;   ///< Makes it a list, whose value is an index.
    bool isSwitch = false; ///< Makes it a check box, whose value is 0 or 1.
    int count = 1;         ///< 2 or 3 make it X, Y and Z, which start at `vector`.
    Vec3 vector = Vec3::Zero();
};

/// One number for each field, or for each axis of a vector.
using ToolValues = std::vector<double>;

/// An edit with settings.
struct LiveTool {
    QString title; ///< Also names the undo step.
    QString help;
    std::vector<ToolField> fields;
    /// Returns what to tell the user, or throws Error. It runs on another thread, so it must own all that it touches.
    std::function<QString(EditorState&, const EditContext&, const ToolValues&, Progress&)> apply;
    bool remembers = false;          ///< Opens with the values last accepted.
    std::function<void()> previewed; ///< Called once each result shows.
};

/// Shows the settings in a dialog, and their result in the whole window as they change. OK makes one undo step,
/// and returns the values.
std::optional<ToolValues> runTool(QWidget& window, Editor& editor, const LiveTool& tool);

} // namespace keyarc
