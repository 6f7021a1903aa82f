#pragma once

#include "core/base/Error.h"
#include "core/geometry/Types.h"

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

template <class A, class B>
std::string mismatch(const A& actual, const B& expected)
{
    std::ostringstream text;
    text.precision(12);
    text << "got\n" << actual << "\nbut expected\n" << expected;
    return text.str();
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

#define COMPARE_NEAR(actual, expected, tolerance)                                                                      \
    QVERIFY2(keyarc::test::gap((actual), (expected)) <= (tolerance),                                                   \
             keyarc::test::mismatch((actual), (expected)).c_str())

#define VERIFY_CONTAINS(text, part) QVERIFY2(QString(text).contains(part), qPrintable(text))
