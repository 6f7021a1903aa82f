#include "core/base/Limits.h"
#include "core/io/svg/SvgValues.h"

namespace keyarc::svg {
namespace {

class PathReader {
public:
    explicit PathReader(QStringView data)
        : m_scanner(data)
    {
    }

    Figure read()
    {
        QChar command;
        // One point past the limit is enough for the caller to refuse it.
        for (int commands = 0; !m_scanner.peek().isNull() && commands <= 2 * limits::artPoints; ++commands) {
            if (m_scanner.peek().isLetter()) {
                command = m_scanner.take();
            } else if (command.toUpper() == 'M') {
                command = command == 'M' ? 'L' : 'l';
            } else if (command.toUpper() == 'Z') {
                break;
            }
            if ((commands == 0 && command.toUpper() != 'M') || !follow(command)) {
                break;
            }
        }
        return std::move(m_figure);
    }

private:
    /// False at an error.
    bool follow(QChar command)
    {
        const char letter = command.toUpper().toLatin1();
        const auto kind = QByteArrayView("ZHVMLTSQCA").indexOf(letter);
        std::array<double, 7> numbers{};
        for (int index = 0; kind >= 0 && index < std::array{0, 1, 1, 2, 2, 2, 4, 4, 6, 7}[kind]; ++index) {
            const auto number = letter == 'A' && (index == 3 || index == 4) ? flag() : m_scanner.number();
            if (!number) {
                return false;
            }
            numbers[index] = *number;
        }
        const Vec2 origin = command.isLower() ? m_at : Vec2::Zero();
        const auto point = [&](int index) { return Vec2(origin + Vec2(numbers[index], numbers[index + 1])); };
        const auto mirrored = [&](QByteArrayView after) {
            return after.contains(m_last) ? Vec2(2 * m_at - m_control) : m_at;
        };
        switch (letter) {
        case 'M':
            m_start = m_at = point(0);
            m_drawing = false;
            break;
        case 'Z': close(); break;
        case 'H': lineTo({origin.x() + numbers[0], m_at.y()}); break;
        case 'V': lineTo({m_at.x(), origin.y() + numbers[0]}); break;
        case 'L': lineTo(point(0)); break;
        case 'C': cubicTo(point(0), m_control = point(2), point(4)); break;
        case 'S':
            cubicTo(mirrored("CS"), point(0), point(2));
            m_control = point(0);
            break;
        case 'Q': quadraticTo(point(0), point(2)); break;
        case 'T': quadraticTo(mirrored("QT"), point(0)); break;
        case 'A':
            arcTo(Vec2(numbers[0], numbers[1]).cwiseAbs(), toRadians(numbers[2]), numbers[3] != 0, numbers[4] != 0,
                  point(5));
            break;
        default: return false;
        }
        m_last = letter;
        return true;
    }

    /// An arc's flags need nothing to separate them from what follows.
    std::optional<double> flag()
    {
        const QChar digit = m_scanner.take();
        return digit == '0' || digit == '1' ? std::optional<double>(digit.digitValue()) : std::nullopt;
    }

    Subpath& subpath()
    {
        return std::exchange(m_drawing, true) ? m_figure.back() : m_figure.emplace_back(Subpath{{{m_at}}});
    }

    void close()
    {
        if (m_last != 'Z') {
            Subpath& own = subpath();
            own.close();
            own.knots.resize(std::max<std::size_t>(own.knots.size(), 2), {m_start}); // An outline needs two points.
        }
        m_drawing = false;
        m_at = m_start;
    }

    void lineTo(const Vec2& end) { cubicTo(m_at, end, end); }

    void cubicTo(const Vec2& first, const Vec2& second, const Vec2& end)
    {
        subpath().append({m_at, first, second, end});
        m_at = end;
    }

    void quadraticTo(const Vec2& control, const Vec2& end)
    {
        cubicTo((m_at + 2 * control) / 3, (end + 2 * control) / 3, end);
        m_control = control;
    }

    void arcTo(Vec2 radii, double tilt, bool large, bool positive, const Vec2& end)
    {
        if (end == m_at || radii.minCoeff() < 1e-12) {
            end == m_at ? void() : lineTo(end);
            return;
        }
        // In a space where the ellipse is the unit circle, the centre lies square to the middle of the chord.
        Vec2 half = (Eigen::Rotation2Dd(-tilt) * (end - m_at) / 2).cwiseQuotient(radii);
        radii *= std::max(half.norm(), 1.0);
        half /= std::max(half.norm(), 1.0);
        const Vec2 centre = (large == positive ? -1 : 1) * std::sqrt(std::max(1 - half.squaredNorm(), 0.0))
            * Vec2(-half.y(), half.x()).normalized();
        const double small = 2 * std::asin(std::min(half.norm(), 1.0));
        const Affine2 map = Eigen::Translation2d((m_at + end) / 2) * Eigen::Rotation2Dd(tilt) * Eigen::Scaling(radii)
            * Eigen::Translation2d(centre);
        appendArc(subpath(), map, std::atan2(-half.y() - centre.y(), -half.x() - centre.x()),
                  (positive ? 1 : -1) * (large ? 2 * std::numbers::pi - small : small));
        m_at = subpath().knots.back().point = end;
    }

    Scanner m_scanner;
    Figure m_figure;
    Vec2 m_at = Vec2::Zero();
    Vec2 m_start = Vec2::Zero();
    Vec2 m_control = Vec2::Zero();
    char m_last = 'M';
    bool m_drawing = false;
};

} // namespace

Figure pathIn(QStringView data)
{
    return PathReader(data).read();
}

} // namespace keyarc::svg
