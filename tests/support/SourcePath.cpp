#include "tests/support/Samples.h"

// Only this file knows where the checkout is, so checkouts can share the compiled form of the others.
QString keyarc::test::sourcePath(const QString& relative)
{
    return KEYARC_SOURCE "/" + relative;
}
