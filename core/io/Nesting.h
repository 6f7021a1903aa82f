#pragma once

#include <QByteArray>

namespace keyarc {

/// Throws Error, with the line, if brackets outside quotes nest past the limit, which would overflow the stack of a
/// recursive parser.
void requireShallow(QByteArrayView text);

} // namespace keyarc
