#pragma once

#include "core/ops/SceneEditor.h"

#include <QWidget>

namespace keyarc {

/// Shows the shutter interval between the previous and next frames, since a long clip's ruler is too coarse for that.
class ShutterGauge : public QWidget {
    Q_OBJECT

public:
    explicit ShutterGauge(const SceneEditor& editor);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh(const PropertyValues& scene);

    FrameRange m_open; ///< The shutter interval, in frames relative to the playhead.
};

} // namespace keyarc
