#pragma once

#include "core/view/blur/BlurError.h"
#include "core/view/blur/Strobing.h"
#include "widgets/editor/Jobs.h"

#include <QPainter>
#include <QTimer>

namespace keyarc {

/// What is wrong with a frame's blur: spins that strobe, and how far each method strays from the true motion. It is
/// worked out on another thread, once the view is at rest.
class BlurReport : public QObject {
    Q_OBJECT

public:
    BlurReport();

    /// Errors are measured on the shot's wanted nodes, if it has any, for each of the blurs.
    void request(Shot shot, std::vector<Blur> blurs);
    void clear();

    [[nodiscard]] const QStringList& warnings() const { return m_findings.warnings; }
    [[nodiscard]] const QStringList& figures() const { return m_findings.figures; }
    [[nodiscard]] const std::vector<Strobe>& strobes() const { return m_findings.strobes; }
    /// Paints the true and approximated paths for one of the blurs. `frame` is where the shot's picture lies in the
    /// view.
    void paintStreaks(QPainter& painter, std::size_t blur, const Box2& frame) const;

    static constexpr QColor truthColor{0xf4, 0xf6, 0xfa};
    static constexpr QColor methodColor{0xff, 0xe0, 0x4a};

signals:
    void changed();

private:
    struct Findings {
        std::vector<Strobe> strobes;
        QStringList warnings;
        QStringList figures;
        std::vector<BlurError> errors;
        Vec2 size{1, 1};
    };
    static Findings find(const Shot& shot, const std::vector<Blur>& blurs, Progress& progress);

    std::function<Findings(Progress&)> m_work;
    std::optional<Pending<Findings>> m_pending;
    Findings m_findings;
    QTimer m_timer;
};

} // namespace keyarc
