#pragma once

#include "core/base/Error.h"
#include "core/geometry/Types.h"
#include "tests/support/Registry.h"

#include <QTest>
#include <sstream>

namespace keyarc::test {

inline double gap(double a, double b)
{
    return std::abs(a - b);
}

template <class A, class B>
double gap(const Eigen::MatrixBase<A>& a, const Eigen::MatrixBase<B>& b)
{
    return (a - b).norm();
}

/// Empty if the two are within the tolerance, which a NaN never is.
template <class A, class B>
std::string mismatch(const A& actual, const B& expected, double tolerance)
{
    if (gap(actual, expected) <= tolerance) {
        return {};
    }
    std::ostringstream text;
    text.precision(12);
    text << "got\n" << actual << "\nbut expected\n" << expected;
    return text.str();
}

/// Empty if `text` holds `part`.
inline std::string omission(const QString& text, const QString& part)
{
    return text.contains(part) ? std::string() : QString("“%1” is not in “%2”").arg(part, text).toStdString();
}

/// The message of the Error that `action` throws; empty if it throws none.
template <class Action>
QString errorOf(Action action)
{
    try {
        (void)action();
    } catch (const Error& error) {
        return error.message();
    }
    return {};
}

} // namespace keyarc::test

// QVERIFY2 always evaluates its description too. These macros evaluate each argument once, as it may be a whole render.
#define COMPARE_NEAR(actual, expected, tolerance)                                                                      \
    do {                                                                                                               \
        const std::string comparedFault = keyarc::test::mismatch((actual), (expected), (tolerance));                   \
        QVERIFY2(comparedFault.empty(), (#actual ": " + comparedFault).c_str());                                       \
    } while (false)

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const std::string searchedFault = keyarc::test::omission((text), (part));                                      \
        QVERIFY2(searchedFault.empty(), searchedFault.c_str());                                                        \
    } while (false)
