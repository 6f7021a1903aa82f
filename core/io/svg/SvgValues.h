#pragma once

#include "core/geometry/Figure.h"

#include <QString>
#include <optional>

/// The small grammars of SVG's attributes. A value that cannot be read is empty, and so counts as not given.
namespace keyarc::svg {

/// Reads numbers that are separated by spaces, commas, signs or nothing.
class Scanner {
public:
    explicit Scanner(QStringView text)
        : m_left(text)
    {
    }

    [[nodiscard]] std::optional<double> number();
    /// The next character after any separators; null at the end.
    [[nodiscard]] QChar peek();
    QChar take();
    [[nodiscard]] QStringView rest() const { return m_left; }

private:
    QStringView m_left;
};

[[nodiscard]] std::vector<double> numbersIn(QStringView text);
/// In user units, at 96 to the inch. A percentage is of `whole`.
[[nodiscard]] std::optional<double> lengthIn(QStringView text, double whole, double em = 16);
/// A number or a percentage, brought within 0 to 1.
[[nodiscard]] double shareIn(QStringView text, double usual);
/// sRGB and alpha.
[[nodiscard]] std::optional<Vec4> colorIn(const QString& text);
[[nodiscard]] Affine2 transformIn(const QString& text);
/// What lies before any error is kept, as the standard says.
[[nodiscard]] Figure pathIn(QStringView data);
/// Maps a viewBox into a viewport, by a value of preserveAspectRatio.
[[nodiscard]] Affine2 fitted(const Box2& viewBox, const Box2& viewport, const QString& aspect);
[[nodiscard]] std::optional<Box2> viewBoxIn(QStringView text);

} // namespace keyarc::svg
