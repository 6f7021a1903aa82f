#pragma once

#include <QByteArray>

namespace keyarc {

/// Throws Error, with the line, if brackets outside quotes nest past the limit. Parsers that recurse would overflow the
/// stack on those.
void requireShallow(QByteArrayView text);

} // namespace keyarc
