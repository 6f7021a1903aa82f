#pragma once

#include <QString>
#include <optional>

class QKeyEvent;

namespace keyarc {

/// A number typed during a drag, which then overrides the mouse. Typing a minus at any point flips its sign.
class TypedAmount {
public:
    void take(const QKeyEvent& event);

    /// Empty until a digit has been typed. An unfinished expression gives the value of its complete part.
    [[nodiscard]] std::optional<double> value() const;
    /// "Typed: -12   ·   ", or empty.
    [[nodiscard]] QString prompt() const;

private:
    QString m_text;
    bool m_negative = false;
};

} // namespace keyarc
