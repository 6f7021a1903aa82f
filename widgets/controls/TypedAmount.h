#pragma once

#include <QString>
#include <optional>

class QKeyEvent;

namespace keyarc {

/// A number typed in the middle of a drag, which then takes the mouse's place. A minus turns its sign at any time.
class TypedAmount {
public:
    void take(const QKeyEvent& event);

    /// Empty until a digit has been typed. Unfinished arithmetic counts as far as it goes.
    [[nodiscard]] std::optional<double> value() const;
    /// "Typed: -12   ·   ", or empty.
    [[nodiscard]] QString prompt() const;

private:
    QString m_text;
    bool m_shutter = false;
};

} // namespace keyarc
