#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/editor/Editor.h"

#include <QWidget>

namespace keyarc {

/// Appears while unkeyed changes wait on some frame, and offers to key, visit or discard the nearest.
class UnkeyedNotice : public QWidget {
    Q_OBJECT

public:
    UnkeyedNotice(Editor& editor, Commands& commands);

private:
    /// The clip must have some.
    [[nodiscard]] double nearestFrame() const;

    Editor& m_editor;
};

} // namespace keyarc
