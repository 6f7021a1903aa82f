#pragma once

#include "core/ops/SceneEditor.h"

#include <QWidget>

namespace keyarc {

/// The shutter between the frames before and after the playhead, which the ruler of a long clip is too coarse to show.
class ShutterGauge : public QWidget {
    Q_OBJECT

public:
    explicit ShutterGauge(const SceneEditor& editor);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh(const PropertyValues& scene);

    FrameRange m_open; ///< From the playhead.
};

} // namespace keyarc
