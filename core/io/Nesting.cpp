#include "core/io/Nesting.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"

namespace keyarc {

void requireShallow(QByteArrayView text)
{
    int depth = 0;
    bool quoted = false;
    for (qsizetype at = 0; at < text.size(); ++at) {
        if (const char letter = text[at]; quoted) {
            quoted = letter != '"';
            at += letter == '\\' ? 1 : 0;
        } else if (letter == '"') {
            quoted = true;
        } else if (letter == ']' || letter == '}') {
            depth = std::max(depth - 1, 0);
        } else if ((letter == '[' || letter == '{') && ++depth > limits::nesting) {
            throw Error(QString("line %1: brackets nest deeper than the limit of %2")
                            .arg(text.first(at).count('\n') + 1)
                            .arg(limits::nesting));
        }
    }
}

} // namespace keyarc
