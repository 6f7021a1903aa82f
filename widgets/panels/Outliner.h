#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/editor/Editor.h"

#include <QWidget>

namespace keyarc {

/// The tree of nodes under a filter.
class Outliner : public QWidget {
    Q_OBJECT

public:
    Outliner(Editor& editor, Commands& commands);
};

} // namespace keyarc
